import { expect, test } from "vitest";
import { project, serve } from "./serve.js";

// The file that only uses the name has more mentions of it, and sorts first.
test.each([
  ["js", "export default async function* Target(a) {", "Target(a, function () {"],
  ["js", "const Target = async (a) => {", "const b = Target(a);"],
  ["js", "Shop.prototype.Target = function (a) {", "if (Target(a)) {"],
  ["ts", "  private async Target<T>(a: T): Promise<T> {", "  await Target(a);"],
  ["ts", "export type Target<T> = T[];", "  type Target,"],
  ["tsx", "export abstract class Target extends Base {", "class B extends Target {"],
  ["py", "    async def Target(self):", "    return Target(a)"],
  ["py", "class Target(Base):", "class B(Target):"],
  ["go", "func (s *Shop) Target(a int) error {", "\ts.Target(a)"],
  ["go", "type Target map[string]int", "\tvar a Target"],
  ["rs", "pub(crate) async fn Target<T>(a: T) {", "    let a = Target(b);"],
  ["rs", "pub struct Target;", "impl Target for B {"],
  ["java", "  public static <T> List<T> Target(T a) {", "    return Target(a);"],
  ["java", "public final class Target implements B {", "    Target a = new Target("],
  ["kt", "suspend fun <T> Shop.Target(a: T) {", "    val a = Target(b)"],
  ["kt", "data class Target(val a: Int)", "    Target(a) {"],
  ["scala", "case class Target(a: Int)", "  case Target(a) =>"],
  ["cs", "  public async Task<int> Target(int a)", "    var a = await Target(b);"],
  ["cs", "  public string Target { get; set; }", "    a.Target = b;"],
  ["c", "static const char *Target(int a)", "static const char *Target(int a);"],
  ["c", "struct Target {", "  struct Target *a = b;"],
  ["h", "} Target;", "struct Target;"],
  ["h", "#define Target(a) (a)", "  else if (Target(a)) {"],
  ["cpp", "std::vector<int> Shop::Target(int a) const {", "  return Target(a,"],
  ["cpp", "template <class T> class Target {", "Target<int> a;"],
  ["hpp", "class SHOP_API Target : public Base {", "  friend class Target;"],
  ["m", "- (void)Target:(id)a {", "  [self Target:a];"],
  ["swift", "public static func Target(_ a: Int) -> Int {", "extension Target {"],
  ["dart", "Future<void> Target(int a) async {", "  await Target(a);"],
  ["php", "    public static function Target($a)", "        $this->Target($a);"],
  ["rb", "  def self.Target(a)", "  Target.new(a)"],
  ["rb", "class Shop::Target < Base", "class B < Target"],
  ["ex", "defmodule Shop.Target do", "  alias Shop.Target"],
  ["lua", "function shop:Target(a)", "  shop:Target(a)"],
  ["zig", "pub const Target = struct {", "    const a = Target{};"],
  ["hs", "data Target = A | B", "  a <- Target b"],
  ["erl", "Target(A) ->", "    Target(A),"],
  ["clj", "(defn- Target [a]", "  (Target a)"],
  ["sh", "Target() {", "  Target a"],
  ["pl", "sub Target {", "  Target($a);"],
  ["r", "Target <- function(a) {", "a <- Target(b)"],
  ["sql", "CREATE TABLE IF NOT EXISTS shop.Target (", "SELECT a FROM Target;"],
  ["proto", "message Target {", "  Target a = 1;"],
  ["java", "  public <T> T Target(Class<T> a) {", "    return Target(a);"],
  ["java", "  private @Nullable List<String> Target(int a) {", "    return Target(a);"],
  ["kt", "  private external fun Target(a: Int)", "    Target(a)"],
  ["kt", "expect class Target {", "    Target(a)"],
  ["kt", "class Target @Inject constructor(a: Int) {", "    Target(a)"],
  ["kt", "fun <T> List<Set<T>>?.Target(a: T) {", "    Target(a)"],
  ["swift", "  @objc(a:) nonisolated func Target(_ a: Int) {", "    Target(a)"],
  ["cs", "  public IntPtr Target", "    a.Target = b;"],
  ["scala", "  protected[this] def Target = 1", "    case Target: A =>"],
  ["rs", "pub fn Target() {", "    type Target = A;"],
  ["ex", "  defdelegate Target(a), to: B", "    fn Target -> a end"],
  ["ex", "  def Target(a) do", '  @doc """\n      defmodule Target do\n  """'],
  ["swift", "  func Target() {", "/**\n class Target {\n */"],
  ["zig", "    pub const Target = error{", 'const Target = @import("a.zig");'],
  ["lua", "  function Target(a)", "local Target = require 'a'"],
])("in .%s, `%s` comes before its uses", async (extension, definition, use) => {
  const root = project({
    [`a.${extension}`]: `${use}\n`.repeat(3),
    [`b.${extension}`]: `${use}\n\n${definition}\n`,
  });
  const [first] = (await (await serve(root)).search("Target")).results;
  expect(first.file).toBe(`b.${extension}`);
  expect(first.code).toContain(definition);
});

test.each([
  ["merge config", "mergeConfig(a)"],
  ["mergeConfig", "MERGE_CONFIG = 1"],
  ["http server", "new HTTPServer2()"],
  ["validating connections", "validate(connection)"],
  ["user authentication", "auth()"],
  ["the context", "ctx.done()"],
  ["a rate limit", "ratelimit()"],
  ["cancelled jobs", "abort()"],
  ["parsing of input", "new Parser()"],
  ["验证密码", "// 处理登录请求并验证用户密码"],
  ["锁", "// 获取文件锁之后写入"],
  ["パスワード", "// ユーザーのパスワードを確認する"],
  ["비밀번호", "// 비밀번호를 확인한다"],
  ["รหัสผ่าน", "// ตรวจสอบรหัสผ่านของผู้ใช้"],
  ["пользователь", "function найтиПользователя() {}"],
  ["ΧΡΗΣΤΗΣ", "// ο χρήστης"],
  ["مستخدم", "// مُسْتَخْدِم"],
  ["पासवर्ड", "// पासवर्ड जांचें"],
  ["resume", "let résumé"],
  ["größe", "let maxGro\u0308ße"],
  ["token", "// 刷新token之后"],
])("%j finds %j", async (query, text) => {
  const { files } = await serve(project({ "a.js": "// 其他 другое other", "b.js": text }));
  expect(await files(query)).toEqual(["b.js"]);
});

test.each([
  ["__tests__/cart.js", "test"],
  ["lib/cart_test.go", "tests"],
  ["lib/CartTest.java", "tests"],
  ["lib/cart_unittest.cc", "tests"],
  ["lib/test-cart.c", "tests"],
  ["unittests/cart.cpp", "tests"],
  ["lib/cart.bats", "tests"],
  ["spec/cart.rb", "specs"],
  ["Shop.UnitTests/Cart.cs", "tests"],
  ["src/commonTest/Cart.kt", "tests"],
  ["examples/cart.js", "example"],
  ["docs/cart.md", "docs"],
  ["src/legacy/cart.js", "legacy"],
  ["src/v1/cart.js", "v1"],
  ["src/cart_windows.js", "windows"],
  ["sys/darwin/cart.js", "macOS"],
])("%s ranks below the code, unless the query says %j", async (path, word) => {
  const text = "// adds an item to the cart\n";
  const { files } = await serve(project({ [path]: text.repeat(2), "src/cart.js": text }));
  expect(await files("cart item")).toEqual(["src/cart.js", path]);
  expect((await files(`cart item ${word}`))[0]).toBe(path);
});

test.each([
  "src/main/kotlin/CipherSuite.kt",
  "src/main/kotlin/ConnectionSpec.kt",
  "src/main/java/security/spec/Key.java",
  "src/main/java/org/example/Shop.java",
])("%s is no test or example", async (path) => {
  const text = "// adds an item to the cart\n";
  const { files } = await serve(project({ [path]: text.repeat(2), "a.java": text }));
  expect(await files("cart item")).toEqual([path, "a.java"]);
});

test.each([
  ["rs", "#[cfg(test)]\nmod tests {"],
  ["rs", "#[tokio::test]\nasync fn it() {"],
  ["zig", 'test "it" {'],
])("in .%s, tests inside a file rank below its code: %j", async (extension, opening) => {
  const tests = `${opening}\n${"    check(cart, item);\n".repeat(40)}}\n`;
  const code = `fn add() {\n    push(cart, item);\n${"    step();\n".repeat(40)}}\n`;
  const { search } = await serve(project({ [`a.${extension}`]: `${tests}\n${code}` }));
  expect((await search("cart item")).results[0].code).toContain("push(");
  expect((await search("cart item tests")).results[0].code).toContain("check(");
});

test("a method may have a name that is a statement elsewhere", async () => {
  const uses = "    a.delete(b);\n".repeat(3);
  const { files } = await serve(project({ "a.java": uses, "b.java": "  void delete(int b) {" }));
  expect(await files("delete")).toEqual(["b.java", "a.java"]);
});

test.each(["js", "java", "rs", "hs", "sql", "md"])(
  "lines made to trip a pattern are indexed in .%s",
  async (extension) => {
    const parts = [
      "a ",
      "const ",
      "a<",
      "a<b> ",
      "a::",
      "a.",
      "(",
      "template<a> ",
      "a<b>.",
      "A",
      " ",
    ];
    const lines = parts.flatMap((part) =>
      ["", "class ", "fn ", "import "].map((start) => start + part.repeat(200)),
    );
    const { files } = await serve(
      project({ [`a.${extension}`]: `${lines.join("\n".repeat(9))}\nneedle` }),
    );
    expect(await files("needle")).toEqual([`a.${extension}`]);
  },
);

test("a file's name counts, even with none of the words in its text", async () => {
  const { files } = await serve(project({ "a.js": "throttle(b)", "throttle/index.js": "let a" }));
  expect((await files("throttle")).sort()).toEqual(["a.js", "throttle/index.js"]);
});

test.each([
  ["a/v9/cart.js", "a/v10/cart.js"],
  ["a/v1/cart.js", "a/cart.js"],
])("%s is an old version of %s", async (old, current) => {
  const text = "// adds an item to the cart\n";
  const { files } = await serve(project({ [old]: text.repeat(2), [current]: text }));
  expect(await files("cart item")).toEqual([current, old]);
});

test.each([
  ["a/v2/cart.js", "a/cart.js"],
  ["api/v1/cart.js", "lib/cart.js"],
])("%s is no old version of %s", async (path, other) => {
  const text = "// adds an item to the cart\n";
  const { files } = await serve(project({ [path]: text.repeat(2), [other]: text }));
  expect(await files("cart item")).toEqual([path, other]);
});

test("a bare declaration ranks below its body, unless its type is asked for", async () => {
  const { files } = await serve(
    project({
      "a.php": "interface Store {\n  /** Saves a row. */\n  function saveRow($row);\n}",
      "b.php": "class Stores implements Store {\n  function saveRow($row) {\n    return 1;\n  }\n}",
    }),
  );
  for (const query of ["saveRow", "how a row is saved"]) {
    expect(await files(query)).toEqual(["b.php", "a.php"]);
  }
  expect(await files("Store")).toEqual(["a.php", "b.php"]);
});

test("the word itself ranks above its synonym, which a bare name does not match", async () => {
  const { files } = await serve(project({ "a.js": "abort(job)", "b.js": "cancel(job)" }));
  expect(await files("cancel a job")).toEqual(["b.js", "a.js"]);
  expect(await files("cancel")).toEqual(["b.js"]);
});

test("a pasted signature finds its own definition among those of that name", async () => {
  const { search } = await serve(
    project({
      "entry.go": "func (e *Entry) With(err error) *Logger {\n\treturn e.With(err, Entry)\n}",
      "b.go": "func (e *Logger) With(\n\terr error,\n) *Entry {\n\treturn nil\n}",
    }),
  );
  const { results } = await search("func (e *Logger) With(err error) *Entry", { limit: 1 });
  expect(results).toMatchObject([{ file: "b.go" }]);
});

test("a file named for one common word does not beat the one with the whole query", async () => {
  const others = Array.from({ length: 9 }, (_, n) => [`${n}.js`, "send(request)"]);
  const { files } = await serve(
    project({
      ...Object.fromEntries(others),
      "request.js": "keep(request, socket)",
      "core.js": `keep(request, socket, idle)\n${"step(a)\n".repeat(9)}`,
    }),
  );
  expect((await files("keep request socket idle"))[0]).toBe("core.js");
});

test("one large file does not crowd out the others", async () => {
  const { files } = await serve(project({ "a.js": "cache(a)\n".repeat(600), "b.js": "cache(b)" }));
  expect((await files("cache")).slice(0, 3)).toContain("b.js");
});

test("a chunk starts at a definition's comment, and at a heading", async () => {
  const body = "    step()\n".repeat(30);
  const { search } = await serve(
    project({
      "a.py": `def first():\n${body}# About it\n@cached\ndef second():\n${body}`,
      "a.ex": `  def first do\n${body}  @doc """\n  About it\n\n  More\n  """\n  def third do\n${body}`,
      "a.md": `# One\n${body}\`\`\`\n# comment\n\`\`\`\n## Upgrading\n${body}`,
    }),
  );
  expect((await search("second", { full: true })).results[0].lines).toBe("32-64");
  expect((await search("third", { full: true })).results[0].lines).toBe("32-67");
  expect((await search("upgrading", { full: true })).results[0].lines).toBe("35-65");
});
