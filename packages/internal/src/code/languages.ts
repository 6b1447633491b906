/** Languages that write their definitions alike. */
export type Family =
  | "c"
  | "script"
  | "keyword"
  | "shell"
  | "haskell"
  | "erlang"
  | "lisp"
  | "sql"
  | "style"
  | "prose"
  | "data";

// Each language is its name, a colon, and its extensions.
const LANGUAGES: Record<Family, string> = {
  c: `c:c,h c++:cc,cpp,cxx,c++,cppm,ixx,h,hh,hpp,hxx,h++,inl,ipp,tpp,tcc,ino cuda:cu,cuh
    objective-c:m,mm,h java:java c#:cs,csx dart:dart groovy:groovy,gradle d:d vala:vala
    glsl:glsl hlsl:hlsl`,
  script: "javascript:js,jsx,mjs,cjs typescript:ts,tsx,mts,cts vue:vue svelte:svelte astro:astro",
  keyword: `python:py,pyi,pyx ruby:rb,rake,gemspec,ru go:go rust:rs php:php kotlin:kt,kts
    scala:scala,sc,sbt swift:swift lua:lua,luau perl:pl,pm r:r julia:jl elixir:ex,exs zig:zig
    nim:nim crystal:cr v:v solidity:sol ocaml:ml,mli f#:fs,fsx gdscript:gd tcl:tcl vim:vim
    powershell:ps1,psm1 vb:vb pascal:pas fortran:f90 protobuf:proto graphql:graphql,gql
    thrift:thrift prisma:prisma terraform:tf starlark:bzl gleam:gleam`,
  shell: "shell:sh,bash,zsh,ksh,fish,bats make:mk cmake:cmake",
  haskell: "haskell:hs,hsc,lhs elm:elm purescript:purs",
  erlang: "erlang:erl,hrl",
  lisp: "clojure:clj,cljs,cljc lisp:el,lisp scheme:scm,rkt",
  sql: "sql:sql",
  style: "css:css,scss,sass,less",
  prose: "markdown:md,mdx,markdown rst:rst asciidoc:adoc,asciidoc text:txt org:org tex:tex",
  data: "json:json,jsonc,json5 yaml:yaml,yml toml:toml xml:xml html:html,htm",
};

const OTHER_NAMES = new Map([
  ["golang", "go"],
  ["csharp", "c#"],
  ["fsharp", "f#"],
  ["objc", "objective-c"],
]);

// `Object.entries` widens the keys to strings.
const ALL = (Object.entries(LANGUAGES) as [Family, string][]).flatMap(([family, entries]) =>
  entries.split(/\s+/).map((entry) => {
    const [name = "", ...extensions] = entry.split(/[:,]/);
    return { name, family, extensions };
  }),
);
const BY_EXTENSION = new Map(
  ALL.flatMap((language) => language.extensions.map((each) => [each, language] as const)),
);

// Files that are known by their whole name, under the extension that their language has.
const NAMED_FILES: [RegExp, string][] = [
  [/^(?:readme|licen[cs]e|changelog|changes|news|notice|copying)$/, "txt"],
  [/^(?:gnu)?makefile$/, "mk"],
  [/^cmakelists\.txt$/, "cmake"],
  [/^(?:rake|gem)file$/, "rb"],
];

export const LANGUAGE_NAMES = ALL.map(({ name }) => name).sort();

/** The extensions of a language, which is given by its name or by one of them. */
export function extensionsOf(language: string): string[] | undefined {
  const given = language.toLowerCase().replace(/^\./, "");
  const wanted = OTHER_NAMES.get(given) ?? given;
  const named = ALL.find(({ name }) => name === wanted);
  return (named ?? ALL.find(({ extensions }) => extensions.includes(wanted)))?.extensions;
}

/** In lower case, and "" for a file that has none. */
export function extensionOf(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  const named = NAMED_FILES.find(([pattern]) => pattern.test(name));
  return named?.[1] ?? /\.([^.]*)$/.exec(name)?.[1] ?? "";
}

function entryOf(path: string): (typeof ALL)[number] | undefined {
  // A file with no extension is most often a script, a Dockerfile or the like.
  return BY_EXTENSION.get(extensionOf(path) || "sh");
}

export function languageOf(path: string): string | undefined {
  return entryOf(path)?.name;
}

export function familyOf(path: string): Family {
  return entryOf(path)?.family ?? "data";
}

export function kindOf(path: string): "code" | "prose" | "data" {
  const family = familyOf(path);
  return family === "prose" || family === "data" ? family : "code";
}

const ANNOTATION = /^\s*(?:@\w|\[[A-Z]|#\[|template\s*<)/;
const IMPORT_FORMS = [
  /import\b|from\s+\S+\s+import\b|(?:export\s.*|\})\s*from\s+["']/,
  /(?:pub\s+)?use\s+[\w\\]+[\\:;]|using\s+[\w.]+;|alias\s+[A-Z][\w.]*(?:$|[,{])/,
  /#\s*(?:include|import)\b|require(?:_relative|_once)?\b/,
  /(?:pub\s+)?(?:const|var|let|local)\s.*=\s*(?:require|@import)\b/,
];
const IMPORT = new RegExp(`^\\s*(?:${IMPORT_FORMS.map(({ source }) => source).join("|")})`);
const WITH_STATEMENTS: Family[] = ["c", "script", "keyword"];
// A keyword of control, or else an assignment or a call inside a block.
const STATEMENT =
  /^\s*(?:return|if|else|for|while|throw|raise|match|switch|case|let)\b|^\s+(?:\S+ [:+]?= |[\w$.>:-]+\(.*\);?$)/;

export function isAnnotation(line: string): boolean {
  return ANNOTATION.test(line);
}

/** Whether code only declares things, as a header, an interface or a list of exports does. */
export function onlyDeclares(lines: readonly string[], family: Family): boolean {
  if (!WITH_STATEMENTS.includes(family) || lines.some((line) => STATEMENT.test(line))) return false;
  return lines.some((line) => line.trim() !== "");
}

export function isImport(line: string): boolean {
  return line.length < 300 && IMPORT.test(line);
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
