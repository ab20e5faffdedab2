import { quote, suggest } from "../../framework/support/wording.js";
import type { Diagnostics } from "./diagnostics.js";
import { Lexer } from "./lexer.js";
import {
  type Aggregate,
  type Attribute,
  type Declaration,
  isScalar,
  type Literal,
  type Member,
  type ModelSyntax,
  type Name,
  type Part,
  type Rename,
  SCALARS,
  type Term,
  type Type,
  type Value,
} from "./syntax.js";
import { isName, Tokens } from "./tokens.js";

const KINDS = ["projective", "joined", "summarized"] as const;

export function parse(file: string, script: string, diagnostics: Diagnostics): ModelSyntax[] {
  const tokens = new Tokens(new Lexer(file, script, diagnostics), diagnostics);
  const parser = new Parser(tokens, diagnostics);
  return tokens.all(() => parser.model());
}

/** A method for each rule of the grammar. */
class Parser {
  constructor(
    private readonly tokens: Tokens,
    private readonly diagnostics: Diagnostics,
  ) {}

  model(): ModelSyntax {
    const { tokens } = this;
    const prefix = this.prefix();
    const first = tokens.name("the name of a model");
    // These words are keywords only when a name follows.
    const hasKeyword = tokens.next.kind === "word";
    const kind = hasKeyword ? KINDS.find((word) => word === first.text) : "record";
    if (!kind) {
      const remedy = suggest(first.text, KINDS);
      this.diagnostics.error(first.at, "syntax", `${quote(first.text)} is not a kind of model`, remedy);
      return tokens.abandon();
    }
    const declaration = { ...prefix, name: hasKeyword ? tokens.name("the name of a model") : first };
    tokens.expect("=");
    const model: ModelSyntax =
      kind === "joined"
        ? { ...declaration, kind, parts: tokens.separated("+", () => this.side()) }
        : kind === "summarized"
          ? { ...declaration, kind, parts: tokens.separated("+", () => this.summary()) }
          : { ...declaration, kind, parts: tokens.separated("+", () => this.part()) };
    tokens.expect(";", '";" or "+"');
    return model;
  }

  private prefix(): Omit<Declaration, "name"> {
    const description = this.tokens.next.kind === "string" ? this.tokens.take().text : undefined;
    const attributes: Attribute[] = [];
    while (this.tokens.sees("@")) attributes.push(this.attribute());
    if (attributes.length > 0 && this.tokens.next.kind === "string") {
      this.tokens.unexpected("a name", "A description comes before the attributes.");
    }
    return { description, attributes };
  }

  private part(): Part {
    if (this.tokens.sees("{")) return { members: this.block(() => this.member()) };
    return { model: this.tokens.name('"{" or the name of a model') };
  }

  private block<T>(entry: () => T): T[] {
    const entries: T[] = [];
    this.tokens.expect("{");
    do {
      entries.push(entry());
      this.tokens.expect(";");
    } while (!this.tokens.accept("}"));
    return entries;
  }

  private member(): Member {
    const { tokens } = this;
    const declaration = { ...this.prefix(), name: tokens.name("the name of a property") };
    if (!tokens.sees(":") && !tokens.sees("=")) tokens.unexpected('":" and a type');
    const type = tokens.accept(":") ? this.type() : undefined;
    return { ...declaration, type, target: tokens.accept("=") ? this.value() : undefined };
  }

  private type(): Type {
    const { tokens } = this;
    const { kind, text, at } = tokens.next;
    if (kind === "word") {
      if (!isScalar(text) && !isName(text)) {
        this.diagnostics.error(
          at,
          "unknown-type",
          `there is no type ${quote(text)}`,
          suggest(text, Object.keys(SCALARS)),
        );
      }
      tokens.take();
      return { kind: "named", text, at };
    }
    tokens.expect("{", "a type");
    const collection = { kind: tokens.accept(":") ? "map" : "list", element: this.type(), at } as const;
    tokens.expect("}");
    return collection;
  }

  private side(): Term<Rename> {
    const model = this.tokens.name("the name of a model");
    const entries = this.tokens.accept("->") ? this.block(() => this.rename()) : undefined;
    return { model, entries, key: this.key() };
  }

  private rename(): Rename {
    const prefix = this.prefix();
    const source = this.tokens.name("the name of a property");
    this.tokens.expect("->");
    return { ...prefix, source, name: this.tokens.name("the name of the result") };
  }

  private summary(): Term<Aggregate> {
    const model = this.tokens.name("the name of a model");
    this.tokens.expect("=>");
    return { model, entries: this.block(() => this.aggregate()), key: this.key() };
  }

  private aggregate(): Aggregate {
    const { tokens } = this;
    const prefix = this.prefix();
    const aggregator = this.path("a function, such as sum");
    const source = tokens.name("the name of a property");
    if (!tokens.accept("=>")) tokens.expect("->");
    return { ...prefix, aggregator, source, name: tokens.name("the name of the result") };
  }

  private key(): Name[] {
    return this.tokens.accept("%") ? this.tokens.separated(",", () => this.tokens.name("the name of a key")) : [];
  }

  private attribute(): Attribute {
    const { tokens } = this;
    const { at } = tokens.take();
    const name = { ...this.path("the name of an attribute"), at };
    const setting = (): Attribute["settings"][number] => {
      const settingName = tokens.name("the name of a setting");
      tokens.expect("=");
      return { name: settingName, value: this.value() };
    };
    return { name, settings: tokens.accept("(") ? tokens.commasUntil(")", setting) : [] };
  }

  private value(): Value {
    if (this.tokens.sees("{")) return this.collection();
    return this.literal() ?? { kind: "path", ...this.path("a value") };
  }

  private literal(): Literal | undefined {
    const { kind, text, at } = this.tokens.next;
    const isBoolean = kind === "word" && (text === "TRUE" || text === "FALSE");
    if (kind !== "string" && kind !== "number" && !isBoolean) return undefined;
    this.tokens.take();
    return { kind: kind === "word" ? "boolean" : kind, text, at };
  }

  /** Whether it is a list or a map shows only after its first item. */
  private collection(): Value {
    const { tokens } = this;
    const { at } = tokens.next;
    tokens.expect("{");
    if (tokens.accept(":")) {
      tokens.expect("}");
      return { kind: "map", entries: [], at };
    }
    const items: Value[] = [];
    const entries: [Literal, Value][] = [];
    tokens.commasUntil("}", () => {
      const key = items.length === 0 ? this.literal() : undefined;
      if (entries.length > 0 && !key) tokens.unexpected("a key in quotes");
      if (!key || (entries.length === 0 && !tokens.sees(":"))) return items.push(key ?? this.value());
      tokens.expect(":");
      return entries.push([key, this.value()]);
    });
    return entries.length > 0 ? { kind: "map", entries, at } : { kind: "list", items, at };
  }

  private path(expected: string): Name {
    const names = this.tokens.separated(".", () => this.tokens.name(expected));
    return { text: names.map(({ text }) => text).join("."), at: names[0].at };
  }
}
