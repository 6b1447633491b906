// What a file is for, told from its path. Most searches are after the code that does the work.
import { kindOf } from "@mcp-sluice/internal/code";
import type { IndexedFile } from "../store/indexed-file.js";

export interface Role {
  weight: number;
  /** A query with one of these words wants such files, so they are not held back. */
  askedBy?: RegExp;
}

interface FileRole extends Role {
  has: (file: IndexedFile) => boolean;
}

const pathMatches =
  (...patterns: RegExp[]) =>
  ({ path }: IndexedFile): boolean =>
    patterns.some((pattern) => pattern.test(path));

export const TESTS: Role = {
  weight: 0.3,
  askedBy: /^(?:test(?:s|ed|ing)?|specs?|fixtures?|mock(?:s|ed|ing)?)$/,
};

export const BARE: FileRole = {
  has: ({ isBare }) => isBare,
  weight: 0.7,
  askedBy: /^(?:interfaces?|declarations?|types?|constants?)$/,
};

// The names in a path that tie a file to a platform, and the other words for it in a query.
const PLATFORMS = [
  ["windows|win(?:32|64)?", "window"],
  ["darwin|macos|osx|(?:free|net|open)?bsd", "mac|apple"],
  ["linux", "unix|posix"],
  ["solaris|aix|plan9|dragonfly", "unix"],
  ["wasm|wasi", "webassembly|browser"],
];

const ROLES: FileRole[] = [
  {
    has: pathMatches(
      /(?:^|\/)(?:(?:unit|[^/]+[._-])?tests?|test[_-]?(?:data|suite)|__\w+__|fixtures?|mocks?|e2e)\//i,
      // Below a source folder, as in java/security/spec, it means a specification.
      /(?:^|\/)specs?\/(?<!(?:^|\/)(?:main|Sources)\/.*)/i,
      /(?:^|\/)(?:test[_-][^/]+|conftest\.py|tests?\.\w+)$/i,
      /[._-](?:(?:unit)?tests?|spec)\.\w+$|\.(?:bats|t)$/i,
      // Not "Spec" or "Suite": CipherSuite is no test, and tests so named have a test folder.
      /[a-z\d]Tests?(?:\.\w+$|\/)|(?:^|\/)testFixtures\//,
    ),
    ...TESTS,
  },
  {
    has: pathMatches(
      /(?:^|\/)_?(?:examples?|samples?|demos?|bench(?:es|marks?)?)\/(?<!(?:^|\/)(?:com|org|net|io)\/\w+\/)/i,
    ),
    weight: 0.3,
    askedBy: /^(?:examples?|samples?|demos?|bench(?:marks?)?)$/,
  },
  {
    has: pathMatches(/(?:^|\/)(?:vendor(?:ed)?|third[_-]?party|legacy|deprecated|compat)[/.]/i),
    weight: 0.5,
    askedBy: /^(?:vendor(?:ed)?|legacy|deprecated|compat\w*)$/,
  },
  {
    has: pathMatches(/(?:^|\/)(?:locales?|i18n|l10n|translations?)\/[a-z]{2}(?:[_-]\w+)?[/.]/i),
    weight: 0.5,
    askedBy: /^(?:locales?|translations?|locali[sz]\w+|languages?)$/,
  },
  {
    has: pathMatches(/(?:^|\/)(?:change(?:log|s)|history|news|licen[cs]e)(?:\.(?:md|rst|txt))?$/i),
    weight: 0.5,
    askedBy: /^(?:change(?:log|d|s)|releases?|licen[cs]e)$/,
  },
  {
    has: ({ path }) => kindOf(path) === "prose",
    weight: 0.6,
    askedBy: /^(?:docs?|documentation|readme|guide|tutorial|manual)$/,
  },
  {
    has: ({ path }) => kindOf(path) === "data",
    weight: 0.6,
    askedBy: /^(?:ya?ml|toml|settings?|workflow|dependencies|html)$/,
  },
  { has: pathMatches(/\.d\.[cm]?ts$|\.pyi$/), weight: 0.7 },
  BARE,
  ...PLATFORMS.map(([names, words]) => ({
    has: pathMatches(new RegExp(`(?:^|[/_.-])(?:${names})[/_.-]`, "i")),
    weight: 0.8,
    askedBy: new RegExp(`^(?:${names}|${words})$`),
  })),
  { has: ({ isGenerated }) => isGenerated, weight: 0.5, askedBy: /^generated$/ },
];

const rolesOfFiles = new WeakMap<IndexedFile, Role[]>();

export function rolesOf(file: IndexedFile): Role[] {
  const roles = rolesOfFiles.get(file) ?? ROLES.filter((role) => role.has(file));
  rolesOfFiles.set(file, roles);
  return roles;
}

/** For a query with these words, gives the factor on the scores of a file with some roles. */
export function roleWeigher(words: readonly string[]): (roles: readonly Role[]) => number {
  const weights = new Map<Role, number>();
  const weightOf = (role: Role): number => {
    const weight =
      weights.get(role) ?? (words.some((word) => role.askedBy?.test(word)) ? 1 : role.weight);
    weights.set(role, weight);
    return weight;
  };
  return (roles) => roles.reduce((product, role) => product * weightOf(role), 1);
}
