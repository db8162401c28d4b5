"""Which encoding some bytes are in."""

# What spreadsheets and editors save in. A wider choice makes for wilder guesses.
SAVED_IN = tuple(
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 "
    "cp1255 cp1256 cp1257 cp874 cp932 koi8-r mac-roman iso8859-2 gb18030 big5 euc-jp euc-kr".split()
)


def guess_encoding(data: bytes, among: tuple[str, ...] = SAVED_IN) -> str:
    import chardet

    # chardet takes any file whose lines end in a bare carriage return for Mac Roman.
    data = data.replace(b"\r", b"\n")
    found = chardet.detect(
        data, include_encodings=among, max_bytes=len(data) + 1, compat_names=False
    )
    return found["encoding"] or "utf-8"
