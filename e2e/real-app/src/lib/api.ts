import { useSession } from "@/account/session";

const BASE_URL = process.env.EXPO_PUBLIC_API_URL ?? "http://127.0.0.1:4000";

export async function api<Reply>(method: string, path: string, body?: object): Promise<Reply> {
  const { token } = useSession.getState();
  const response = await fetch(`${BASE_URL}${path}`, {
    method,
    headers: {
      "content-type": "application/json",
      ...(token ? { authorization: `Bearer ${token}` } : {}),
    },
    body: body && JSON.stringify(body),
  });
  const reply = await response.json();
  if (response.status === 401 && token) useSession.getState().signOut();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}
