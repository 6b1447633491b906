// The files and folders that are known by their names to hold secrets.
const SECRET_FOLDER = /^\.(?:ssh|aws|gnupg|kube|azure)$/i;
const SECRET_FILES = [
  /^\.env(?:rc)?(?:[._-].*)?$|\.env$|^\.dev\.vars/i,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfvars\.json|tfstate|tfstate\.backup)$/i,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)?$/i,
  /^[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|vault-token)$/i,
  /^\.?(?:secrets?|credentials?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|xml|txt|properties)$/i,
  /^\.?(?:secrets?|credentials)$|^(?:client_secret|service[_-]?account)[\w.-]*\.json$/i,
];
const TEMPLATE = /\.(?:example|sample|template)$/i;

export function isSecretFolder(name: string): boolean {
  return SECRET_FOLDER.test(name);
}

export function isSecretFile(name: string): boolean {
  return !TEMPLATE.test(name) && SECRET_FILES.some((form) => form.test(name));
}

/** The path has forward slashes. */
export function isSecretPath(path: string): boolean {
  const names = path.split("/");
  return names.some(isSecretFolder) || isSecretFile(names.at(-1) ?? "");
}
