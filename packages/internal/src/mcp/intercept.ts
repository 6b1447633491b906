import { type Fields, fieldsOf } from "../json/fields.js";

/** The part of a server transport that SDK 1.x and 2.x share. */
export interface Transport {
  start(): Promise<void>;
  send(message: unknown, options?: unknown): Promise<void>;
  onmessage?(message: unknown, extra?: unknown): void;
  onerror?(error: Error): void;
  onclose?(): void;
}

/** Where an interceptor sends what it lets through. */
export interface Link {
  toServer(message: unknown, extra?: unknown): void;
  toClient(message: unknown, sendOptions?: unknown): Promise<void>;
  onError(error: Error): void;
}

export interface Interceptor {
  fromClient: (message: unknown, extra?: unknown) => void;
  fromServer: (message: unknown, sendOptions?: unknown) => Promise<void>;
  onClose?: () => void;
}

/** A view of the transport in which every message passes an interceptor. */
export function intercept<T extends Transport>(
  transport: T,
  create: (link: Link) => Interceptor,
): T {
  let toServer: Transport["onmessage"];
  const interceptor = create({
    toServer: (message, extra) => toServer?.(message, extra),
    toClient: (message, sendOptions) => transport.send(message, sendOptions),
    onError: (error) => transport.onerror?.(error),
  });

  // A proxy keeps whatever else the transport offers, such as sessionId and handleRequest.
  return new Proxy(transport, {
    get(target, key) {
      if (key === "send") return interceptor.fromServer;
      if (key === "onmessage") return toServer;
      const member: unknown = Reflect.get(target, key);
      return typeof member === "function" ? member.bind(target) : member;
    },
    set(target, key, value) {
      if (key === "onclose" && typeof value === "function") {
        return Reflect.set(target, key, () => {
          interceptor.onClose?.();
          value();
        });
      }
      if (key !== "onmessage") return Reflect.set(target, key, value);
      toServer = value;
      return Reflect.set(target, key, value && interceptor.fromClient);
    },
  });
}

/**
 * Intercepts each transport that a server is connected to from now on. The interceptor that is added
 * last stands nearest the client. A direction that it leaves out is passed on.
 */
export function interceptConnections(
  server: object,
  create: (link: Link) => Partial<Interceptor>,
): void {
  const holder: Fields = fieldsOf(server);
  const { connect } = holder;
  if (typeof connect !== "function") {
    throw new TypeError("This is no MCP server: it has no connect().");
  }
  // `server` may be a prototype, so the instance is `this`.
  holder.connect = function (this: unknown, transport: Transport, ...rest: unknown[]): unknown {
    const intercepted = intercept(transport, (link) => ({
      fromClient: (message, extra) => link.toServer(message, extra),
      fromServer: (message, sendOptions) => link.toClient(message, sendOptions),
      ...create(link),
    }));
    return connect.call(this ?? server, intercepted, ...rest);
  };
}
