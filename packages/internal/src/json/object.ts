// Objects that keep the order of their keys. JavaScript moves a key such as "404" to the front.
type Members<Value> = Record<string, Value>;

export function isIntegerKey(key: string): boolean {
  return key.charCodeAt(0) <= 57 && /^(?:0|[1-9]\d{0,9})$/.test(key);
}

/** Use this in place of `Object.fromEntries` for data. No key may be added to the object later. */
export function objectOf<Value>(entries: readonly (readonly [string, Value])[]): Members<Value> {
  const object = Object.fromEntries(entries);
  if (!entries.some(([key]) => isIntegerKey(key))) return object;
  return inOrder([...new Set(entries.map(([key]) => key))], object)(object);
}

/** Gives a function that puts the keys of an object like `model` in this order. */
export function inOrder<Value>(
  keys: string[],
  model: Members<Value>,
): (object: Members<Value>) => Members<Value> {
  const isInOrder = Object.keys(model).every((key, place) => key === keys[place]);
  const handler: ProxyHandler<Members<Value>> = {
    ownKeys: () => keys,
    // A key that was added would be missing from the list, so adding one is an error.
    set: (target, key, value) => Object.hasOwn(target, key) && Reflect.set(target, key, value),
  };
  return (object) => (isInOrder ? object : new Proxy(object, handler));
}
