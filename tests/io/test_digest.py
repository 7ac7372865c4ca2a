from hashlib import sha256

from linkcore.io.read import read_records

TABLE = b"user,time,lat,lon\na,2024-03-01 10:00,51.5,0.1\nb,2024-03-01 11:00,51.6,0.2\n"


def test_a_file_keeps_its_digest_whatever_becomes_of_it(tmp_path):
    (path := tmp_path / "records.csv").write_bytes(TABLE)
    report, of_folder = read_records(path).report, read_records(tmp_path).report
    path.unlink()
    assert report.sha256 == sha256(TABLE).hexdigest()
    assert of_folder.sha256 == sha256(f"{report.sha256}  records.csv\n".encode()).hexdigest()
