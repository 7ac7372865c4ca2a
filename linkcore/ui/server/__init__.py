"""The web server around the pages. Only this folder may use Streamlit's internals."""
