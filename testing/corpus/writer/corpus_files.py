"""How a table is stored in the corpus: NAME.json and NAME.zip."""
import json
import zipfile


def dump(table):
    """JSON with one row a line."""
    def text(value):
        return json.dumps(value, ensure_ascii=False)

    def read_text(read):
        head = text({key: value for key, value in read.items() if key != "rows"})[:-1]
        return f'  {head}, "rows": [' + ",".join(f"\n    {text(row)}" for row in read["rows"]) + "]}"

    fields = "".join(f" {text(key)}: {text(value)},\n" for key, value in table.items() if key != "reads")
    return "{\n" + fields + ' "reads": [\n' + ",\n".join(map(read_text, table["reads"])) + "\n ]\n}\n"


def pack(source, target):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for path in sorted(source.rglob("*")):
            if path.suffix != ".crc":
                archive.write(path, path.relative_to(source))
