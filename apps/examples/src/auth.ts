import { verifyToken } from "./app.js";
import { handler } from "./serverless.js";

export async function serve(request: Request): Promise<Response> {
  const token = request.headers.get("authorization")?.replace(/^Bearer /i, "");
  const user = token && (await verifyToken(token));
  if (!user) return new Response(null, { status: 401, headers: { "www-authenticate": "Bearer" } });

  const authInfo = { token, clientId: "notes", scopes: user.scopes, extra: { sub: user.id } };
  return handler.fetch(request, { authInfo });
}
