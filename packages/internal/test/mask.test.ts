import { expect, test } from "vitest";
import { maskSecrets } from "../src/text/index.js";

// Built at run time, so that no scanner finds a credential in this file.
const random = (length) => "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(20).slice(0, length);
const pem = (edge) => `-----${edge} RSA PRIVATE ${"KEY"}-----`;

const TOKENS = [
  ["sk-", `ant-api03-${random(90)}`],
  ["sk-", `proj-${random(48)}`],
  ["sk_", `live_${random(24)}`],
  ["whsec_", random(32)],
  ["ghp_", random(36)],
  ["github_pat_", `${random(22)}_${random(59)}`],
  ["glpat-", random(20)],
  ["npm_", random(36)],
  ["hf_", random(34)],
  ["pypi-", `AgE${random(80)}`],
  ["AKIA", random(16).toUpperCase()],
  ["AIza", random(35)],
  ["ya29.", random(100)],
  ["GOCSPX-", random(28)],
  ["xoxb-", `123456789012-${random(24)}`],
  ["SG.", `${random(22)}.${random(43)}`],
  ["dop_v1_", random(64)],
  ["shpat_", random(32)],
  ["dckr_pat_", random(27)],
  ["hvs.", random(90)],
  ["xai-", random(80)],
  ["eyJ", `${random(20)}.${random(40)}.${random(43)}`],
];

test.each(TOKENS)("masks a token that starts with %s, wherever it stands", (prefix, rest) => {
  for (const before of ["", "use ", "x=", '"', "line\\n", "\u001b[32m"]) {
    expect(maskSecrets(`${before}${prefix}${rest} next`)).toBe(`${before}[REDACTED] next`);
  }
});

test.each([
  ["postgres://app:", "hunter-two", "@db/main"],
  ["Authorization: Basic ", random(24), "\nAccept: */*"],
  ["-H 'authorization: bearer ", random(24), "'"],
  ["sent Bearer ", random(24), " to it"],
  ["export DB_PASSWORD=", "swordfish", "\n"],
  ["SENDGRID_API_KEY=", `SG.${random(22)}.${random(40)}`, "\n"],
  ["vault_token = ", `hvs.${random(30)}4x`, "\n"],
  ["password: ", "Winter.Is2024", "\n"],
  ["POSTGRES_PASSWORD: ", "supersecret", "\n"],
  ["PASSWORD=", "Tr0ub&dor3xyz", " next"],
  ["SECRET_KEY_BASE=", random(30), ""],
  ['ENCRYPTION_KEY="', random(30), '"'],
  ["DB_PASS=", "swordfish", ""],
  ['api_key      = "', random(20), '"'],
  ["Authorization: ", random(32), "\n"],
  ["postgres://u:", "p@ss9word", "@db"],
  ["mysql --password=", "swordfish", " app"],
  ["login --token ", random(20), " --yes"],
  ["aws_secret_access_key = ", random(40), ""],
  ["  password: ", "hunter22", "\n"],
  ['{"apiKey": "', random(20), '"}'],
  ['{\\"client_secret\\":\\"', random(20), '\\"}'],
  ["password = '", "correct horse battery", "'"],
  ["?access_token=", random(20), "&page=2"],
  ['token=login(password="', "swordfish", '")'],
  ["password: ", "correcthorse", "\nuser: ann"],
  ["db_password: ", "blue-bicycle", ""],
  ["PASSWORD=", "$up3rS3cret!", ""],
  ["password: '", "$ecr3t$auce", "'"],
  ["curl -u a:", "pw", " https://example.com"],
  ["curl -s \\\n  --user 'ann:", "hunter2", "'"],
  ["postgres://u:", "pa/ss", "@h/db?owner=a@b"],
  ["Invalid token: '", random(24), "'"],
  ["password: ", "12345678", ""],
  ["password: ", "topsecret", ""],
  ["API_TOKEN=", "12345678", ""],
  ["ENCRYPTION_KEY=", "correct_horse_battery_staple", ""],
  ['access token: "', "abcdefghijkl", '"'],
  ["PASSWORD=", "$uperSecret1", ""],
  ["DB_PASSWORD=", "$ecret!x9", ""],
  ['password="', "torn-off-here", ""],
  ["mysql -u root -p", "hunter", " shop"],
  ["mysqldump \\\n  -p'", "two words", "' shop"],
  ["docker login -u ann -p ", "hunter", " example.com"],
  ['az login -u ann -p "', "two words", '"'],
  ["mongosh -u ann -p ", "hunter", ""],
  ['os.environ["API_KEY"] = "', "hunter", '"'],
  ["app.config['SECRET_KEY']='", "two words", "'"],
  ["ENV DB_PASSWORD ", "hunter", ""],
  ['setx API_KEY "', "hunter", '"'],
  ["aws configure set aws_secret_access_key ", "hunter", " --profile a"],
  ["requirepass ", "hunter", ""],
  ["gh secret set DEPLOY --body ", "hunter", ""],
  ['ConvertTo-SecureString "', "hunter", '" -AsPlainText'],
  ["echo ", "hunter", " | docker login -u ann --password-stdin"],
  ["sshpass -p ", "hunter", " ssh -p 22 host"],
  ["redis-cli -h db -a ", "hunter", " ping"],
  ["sqlcmd -U sa -P ", "hunter", ""],
  ["ldapsearch -x -w ", "hunter", ""],
  ["keytool -list -storepass ", "changeit", ""],
  ["openssl rsa -passin pass:", "hunter", ""],
  ["login --password ", "ab1", ""],
  ["Server=db;Uid=sa;Pwd=", "hunter", ";"],
  ["Server=db;Password=", "abc", ";Encrypt=true"],
  ["AccountName=a;AccountKey=", `${random(86)}==`, ";EndpointSuffix=example.com"],
  ["SharedAccessKeyName=root;SharedAccessKey=", `${random(43)}=`, ""],
  ["https://example.com/a?sv=2024&sig=", `${random(40)}%3D`, "&sp=r"],
  ["jdbc:mysql://db/shop?user=a&password=", "abc", ""],
  ["db_pass: ", "hunter", "\nport: 1"],
  ["smtp.pass=", "hunter", ""],
  ['dbPass = "', "hunter", '"'],
  ["MYSQL_PWD=", "hunter", " mysql"],
  ["passphrase: ", "correct-horse", ""],
  ["<password>", "hunter", "</password>"],
  ["<wsse:Password>", "two words", "</wsse:Password>"],
  ['<add key="SmtpPassword" value="', "hunter", '" />'],
  ["- name: DB_PASSWORD\n  value: ", "hunter", "\n"],
  ["define('DB_PASSWORD', '", "hunter", "');"],
  ["CREATE USER ann WITH PASSWORD '", "hunter", "';"],
  ["create user ann identified by '", "pw", "';"],
  ["Cookie: sid=", `${random(20)}; csrf=${random(8)}`, "\nAccept: */*"],
  ["-H 'Set-Cookie: sid=", random(20), "' next"],
  ["https://hooks.slack.com/services/", `T0AAAAAAA/B0AAAAAAA/${random(24)}`, " next"],
  ["https://discord.com/api/webhooks/", `123456789012/${random(60)}`, ""],
  ["machine example.com login ann password ", "hunter", ""],
  ['{"auth": "', `${random(22)}==`, '"}'],
  ["client-key-data: ", random(120), ""],
  ["the password is ", "Hunter22", ", thanks"],
  ["DB_PASSWORD=", "abc", "\n"],
  ['{"password": "', "1234", '"}'],
  ["  password: ", "root", "\n"],
])("masks the value after %j", (before, secret, after) => {
  const masked = maskSecrets(before + secret + after);
  expect(masked).toBe(`${before}[REDACTED]${after}`);
  expect(maskSecrets(masked)).toBe(masked);
});

test("masks a private key, whole or cut short, in plain and in JSON text", () => {
  for (const end of ["\n", "\r\n", "\\n"]) {
    const start = [pem("BEGIN"), random(64), random(30)].join(end);
    expect(maskSecrets(`a ${start}${end}${pem("END")} b`)).toBe("a [REDACTED] b");
    expect(maskSecrets(`a ${start}`)).toBe("a [REDACTED]");
  }
});

test.each([
  "function sign(token: string, secret: Uint8Array): Promise<void>",
  "const secret = readSecret2(path);",
  "const token = response.data.token;",
  "const token = tokens[index + 1];",
  "password = os.environ['DB_PASSWORD']",
  "connect(user=user, password=password)",
  'prompt("Enter password:", "the label")',
  "apiKey: process.env.API_KEY_2,",
  "TOKEN=${GITHUB_TOKEN}",
  "API_TOKEN: process.env.API_TOKEN, SECRET: string;",
  "SORT_KEY=created_at BYPASS=enabled",
  'token: "{{ secrets.token }}"',
  "postgres://app:${PASSWORD}@db/main",
  "Authorization: Bearer <your token>",
  "https://example.com:8080/users/@me",
  '"max_tokens": 100000, "output_tokens": 123456',
  "Unexpected token: 'function'",
  "max_token: 128000, MAX_TOKEN=200000",
  "PRIMARY_KEY=account_id PARTITION_KEY=customer_account_id",
  '"PRIMARY_KEY=account_id\\nSORT=name"',
  "password: string\npassword: hashedPassword\n",
  "PASSWORD=$DB_PASSWORD_2 curl -u ann:$password",
  "Error: password: incorrect",
  "http://localhost:port/users/@me",
  "docker run -u 1000:1000 app",
  "docker run -p 80:80 app && mkdir -p out",
  "mysql -u root -p shop",
  "mysql -P 3306 -p$MYSQL_PWD; cp -pr a b",
  'mysql -p"$DB_PASSWORD"',
  "docker login -u ann --password-stdin",
  "docker login -p $TOKEN",
  "PWD=/home/ann OLDPWD=/tmp",
  "first_pass: done\npass: 12",
  "  password: str\n  db_pass: string\n  db_pass=config.db_pass\n",
  'password: "", user: "ann"',
  "<password>${env.PASSWORD}</password>",
  "usage: login <password> <host>",
  "cookie: request.headers.cookie,",
  "ALTER USER ann WITH PASSWORD '${password}'",
  "the password is required",
  "Give it with --password or a file.",
  "http://[::1]:80/@me file://C:/code/@types",
  "pip install sk-learn-compatible-estimators",
  "task-3f2a9c1e-7b4d-4e8a-9c21-5d6f7a8b9c0d",
  `if (text.startsWith("${pem("BEGIN")}")) return parse(text);`,
  'os.environ["API_KEY"] = key',
  'echo "$TOKEN" | docker login -u ann --password-stdin',
  "ENV API_TOKEN $API_TOKEN",
])("leaves source code alone: %s", (code) => {
  expect(maskSecrets(code)).toBe(code);
});

// Each unit starts a match that fails late. In quadratic time, 2 MB of one would take hours.
test.each([
  "eyJ",
  "eyJaaaaaaaaa-",
  "\\neyJaaaaaaaaa",
  "sk-",
  "://a:",
  "Bearer ",
  "curl -u ",
  "mysql -a ",
  "docker login -a ",
  "<password>",
  "name: key",
  "Cookie: ",
  "authorization: ",
  "token",
  "token:abcdef",
  "_KEY=a ",
  "password ",
  `${pem("BEGIN")}"`,
  "[0;0;0;0",
])("gets through 2 MB of %j", (unit) => {
  const text = unit.repeat(2e6 / unit.length);
  expect(maskSecrets(text) === text).toBe(true);
});

test.each(["ghp_", "sk-A", "TOKEN=", "Bearer 1", `${pem("BEGIN")}\n`])(
  "masks 20 MB after %j without running out of stack",
  (start) => {
    expect(maskSecrets(start + "a".repeat(2e7)).slice(-20)).toMatch(/\[REDACTED\]$/);
  },
);

test.each([
  "**password**: Hunter22abc",
  "**API_KEY:** Hunter22abc",
  "password: `Hunter22abc`",
  "`password`: `Hunter22abc`",
  '"What is the database password?"="Hunter22abc"',
])("a secret in Markdown or in an answer is masked: %s", (text) => {
  expect(maskSecrets(text)).toBe(text.replace("Hunter22abc", "[REDACTED]"));
});
