"""Write the default avatar: `python -m scripts.goblin`."""

from scripts.goblin.vrm import FILE, build

FILE.write_bytes(build())
print(f"Wrote {FILE} ({FILE.stat().st_size // 1000} kB)")
