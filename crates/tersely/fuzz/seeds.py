"""Writes small Parquet files, archives and workbooks for the target `binary` into a folder."""

import io
import sys
import zipfile
from pathlib import Path

import pandas as pd

folder = Path(sys.argv[1])
times = pd.date_range("2025-04-03", periods=2, tz="Asia/Tokyo")
frame = pd.DataFrame({"id": [1, 2], "text": ["parcel late", "#N/A"]})
nested = frame.assign(time=times, message=[{"body": "late", "tags": ["a"]}, None])
nested.to_parquet(folder / "parquet", compression=None)
(folder / "archive").write_bytes(b'=a/k=v/1.csv\ntext\nlate\0=2.json\n[{"text":"a","id":1}]\0')

for engine in ("openpyxl", "odf"):
    saved = io.BytesIO()
    frame.to_excel(saved, index=False, engine=engine)
    (folder / f"{engine}.zip").write_bytes(saved.getvalue())
    with zipfile.ZipFile(saved) as book:
        names = [name for name in book.namelist() if "theme" not in name and "docProps" not in name]
        parts = (b"=%b\n%b\0" % (name.encode(), book.read(name)) for name in names)
        (folder / engine).write_bytes(b"".join(parts))
