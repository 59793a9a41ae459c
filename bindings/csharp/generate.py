"""Prints the C# enums, structs and imports for the C header that it is given, so that their layouts cannot drift."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

NUMBERS = {
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    "int32_t": "int",
    "float": "float",
    "double": "double",
    "void": "void",
    "char": "byte",
    # The marshaller would make a C# bool four bytes wide.
    "bool": "byte",
}
# Godot or Unity has a type of the bare name.
KEEP_PREFIX = {"HitstopInput", "HitstopEvent"}
# These are copied into classes, once. The view is read in place, and other structs with pointers are only passed in.
COPIED = {"HitstopRules", "HitstopKind", "HitstopClip", "HitstopMove", "HitstopFixture"}
IMPORT = '[DllImport("hitstop_ffi", CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]'
COMMENT = r"((?: *//.*\n)*)"


@dataclass
class Field:
    """A struct's field, or a function's parameter."""

    comment: str
    base: str
    stars: int
    is_const: bool
    c_name: str
    length: int

    @staticmethod
    def read(comment: str, text: str) -> "Field":
        found = re.fullmatch(r"(const )?(\w+) ([*a-z ]*\*)?(\w+)(?:\[(\d+)\])?", text.strip())
        assert found, f"cannot read `{text}`"
        const, base, stars, name, length = found.groups("")
        return Field(comment, base, stars.count("*"), bool(const), name, int(length or 0))

    @property
    def name(self) -> str:
        return pascal(self.c_name)

    @property
    def element(self) -> str:
        return NUMBERS.get(self.base) or type_name(self.base)


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def type_name(c_name: str) -> str:
    return c_name if c_name in KEEP_PREFIX else c_name.removeprefix("Hitstop")


def summary(comment: str) -> str:
    words = escape(" ".join(line.strip(" /") for line in comment.splitlines()), quote=False)
    return "/// <summary>" + re.sub(r"`(\w+)`", lambda name: f"<c>{pascal(name[1])}</c>", words) + "</summary>\n"


def block(head: str, members: list[str]) -> str:
    lines = "\n".join(members).splitlines()
    return head + "\n{\n" + "".join(f"    {line}".rstrip() + "\n" for line in lines) + "}\n"


class Header:
    def __init__(self, text: str) -> None:
        self.text = text
        self.handles = set(re.findall(r"typedef struct (\w+) \1;", text))
        self.structs = {
            name: (comment, [Field.read(*field) for field in re.findall(COMMENT + r" +(.*);\n", body)])
            for comment, body, name in self.typedefs("struct")
        }
        self.raw = {name for name, (_, fields) in self.structs.items() if any(field.stars for field in fields)}

    def typedefs(self, kind: str) -> list[tuple[str, str, str]]:
        return re.findall(COMMENT + rf"typedef {kind} {{\n((?: .*\n)+)}} (\w+);", self.text)

    def enums(self) -> Iterator[str]:
        for comment, body, name in self.typedefs("enum"):
            values = re.findall(COMMENT + r" +(\w+),\n", body)
            members = [f"{summary(doc)}{pascal(value).removeprefix(name)}," for doc, value in values]
            yield block(f"{summary(comment)}public enum {type_name(name)}", members)
        for comment, name in re.findall(COMMENT + r"typedef uint32_t (\w+);", self.text):
            prefix = f"HITSTOP_{type_name(name).upper().removesuffix('S')}_"
            bits = re.findall(COMMENT + rf"#define {prefix}(\w+) (\d+)", self.text)
            members = [f"{summary(doc)}{pascal(bit)} = {n}," for doc, bit, n in [("The empty set.", "none", 0), *bits]]
            yield block(f"{summary(comment)}[Flags]\npublic enum {type_name(name)} : uint", members)

    def types(self) -> Iterator[str]:
        for name, (comment, fields) in self.structs.items():
            own = type_name(name)
            if name not in self.raw:
                yield block(f"{summary(comment)}public partial struct {own}", [plain(field) for field in fields])
                yield from (array(field) for field in fields if field.length)
                continue
            yield block(f"internal unsafe struct Raw{own}", [f"public {self.raw_type(it)} {it.name};" for it in fields])
            if name == "HitstopView":
                members = ["private readonly RawView* _raw;", "internal View(RawView* raw) => _raw = raw;"]
                for it, kind, value in self.readers(fields, "_raw->"):
                    members.append(f"{summary(it.comment)}public {kind} {it.name} => {value};")
                yield block(f"{summary(comment)}public readonly unsafe ref partial struct View", members)
            elif name in COPIED:
                readers = list(self.readers(fields, "raw.", copy=True))
                members = [block(f"internal {own}(Raw{own} raw)", [f"{it.name} = {v};" for it, _, v in readers])]
                members += [f"{summary(it.comment)}public {kind} {it.name} {{ get; }}" for it, kind, _ in readers]
                yield block(f"{summary(comment)}public sealed unsafe class {own}", members)

    def raw_type(self, field: Field) -> str:
        if field.base in self.handles:
            return "IntPtr" + "*" * (field.stars - 1)
        return ("Raw" if field.base in self.raw else "") + field.element + "*" * field.stars

    def readers(self, fields: list[Field], raw: str, copy: bool = False) -> Iterator[tuple[Field, str, str]]:
        """Each field with its type for users, and how to read it. A list takes the count that follows it."""
        rest = iter(fields)
        for field in rest:
            value, element = raw + field.name, field.element
            if field.base == "char" and field.stars == 1:
                yield field, "string", f"Native.Text({value})"
            elif field.stars:
                count = next(rest)
                assert count.c_name.endswith("_count"), f"`{field.c_name}` has no count"
                items = f"{value}, (int){raw}{count.name}"
                if not copy:
                    yield field, f"ReadOnlySpan<{element}>", f"new({items})"
                elif field.base == "char":
                    yield field, "IReadOnlyList<string>", f"Native.Copy((IntPtr*){items}, it => Native.Text((byte*)it))"
                else:
                    convert = f"new {element}(it)" if field.base in COPIED else "it"
                    yield field, f"IReadOnlyList<{element}>", f"Native.Copy({items}, it => {convert})"
            else:
                yield (field, "bool", f"{value} != 0") if field.base == "bool" else (field, element, value)

    def imports(self) -> str:
        members = [f"public const uint AbiVersion = {re.findall(r'_ABI_VERSION ([0-9]+)', self.text)[0]};"]
        for start, parameters in re.findall(r"^(\w[^(\n]*hitstop_\w+)\(([^)]*)\);", self.text, re.MULTILINE):
            function = Field.read("", start)
            listed = [self.parameter(Field.read("", it)) for it in parameters.split(",") if it != "void"]
            members.append(IMPORT)
            members.append(f"public static extern {self.raw_type(function)} {function.c_name}({', '.join(listed)});")
        return block("internal static unsafe partial class Native", members)

    def parameter(self, field: Field) -> str:
        kind = self.raw_type(field)
        if field.base in self.handles and field.is_const:
            kind = "NativeHandle"
        elif field.stars == 2 or (kind.endswith("*") and not field.is_const):
            kind = "out " + kind.removesuffix("*")
        return f"{kind} {field.c_name}"


def plain(field: Field) -> str:
    if field.base == "bool":
        hidden = f"_{field.c_name}"
        access = f"readonly get => {hidden} != 0; set => {hidden} = value ? (byte)1 : (byte)0;"
        return f"private byte {hidden};\n{summary(field.comment)}public bool {field.name} {{ {access} }}"
    return f"{summary(field.comment)}public {field.name + 'Array' if field.length else field.element} {field.name};"


def array(field: Field) -> str:
    """C# 9 has no inline array of structs, and its fixed buffers would make users write `unsafe`."""
    fail = "throw new ArgumentOutOfRangeException(nameof(index))"
    read = f"fixed ({field.element}* first = &_0) return (uint)index < Length ? first[index] : {fail};"
    members = [
        "private " + field.element + " " + ", ".join(f"_{n}" for n in range(field.length)) + ";",
        f"{summary('How many there is room for.')}public const int Length = {field.length};",
        f"{summary('One of them.')}public readonly {field.element} this[int index] {{ get {{ {read} }} }}",
    ]
    return block(f"{summary(field.comment)}public unsafe struct {field.name}Array", members)


def main() -> None:
    header = Header(Path(sys.argv[1]).read_text(encoding="utf-8"))
    print("// <auto-generated> By generate.py, from hitstop.h: do not edit. </auto-generated>\n#nullable enable")
    print("#pragma warning disable CS0169, CS0649 // The library writes these fields.\n")
    print("using System;\nusing System.Collections.Generic;\nusing System.Runtime.InteropServices;\n")
    print(block("namespace Hitstop", [*header.enums(), *header.types(), header.imports()]), end="")


if __name__ == "__main__":
    main()
