// Google's errors, as ours. They are told apart by status and reason, never by their words.
import { errorCode, errorMessage } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import { maskSecrets } from "@mcp-sluice/internal/text";
import { ToolError, ToolFailure } from "@mcp-sluice/kit";
import { ToolTimeoutError } from "@mcp-sluice/reliability";
import { HttpError, isThrottled, leavesDoubt } from "./exchange.js";

type Advice = [code: string, suggestion: string];

const ENABLE: Advice = [
  "API_DISABLED",
  "Enable the Sheets API and the Drive API in the credentials' Google Cloud project.",
];
const GRANT: Advice = [
  "UNAUTHENTICATED",
  "Run `sluice sheets login` again, and grant all that it asks for.",
];

const BLOCKED: Advice = [
  "PERMISSION_DENIED",
  "Nothing was changed. The refusal did not come from Google's API, so a gateway or a firewall may be blocking the request. Tell the user.",
];

// Sharing mends these, and a 403 with no reason, which is how Sheets refuses a stranger.
const LACKS_ACCESS = ["forbidden", "insufficientFilePermissions"];

const BY_REASON = new Map<string, Advice>([
  ["SERVICE_DISABLED", ENABLE],
  ["accessNotConfigured", ENABLE],
  ["ACCESS_TOKEN_SCOPE_INSUFFICIENT", GRANT],
  ["insufficientPermissions", GRANT],
  [
    "storageQuotaExceeded",
    [
      "QUOTA_EXCEEDED",
      "A service account has no storage of its own: give a folder on a shared drive, or use `sluice sheets login`. A person must free some space.",
    ],
  ],
  ["dailyLimitExceeded", ["QUOTA_EXCEEDED", "Raise the project's daily cap, or wait a day."]],
  [
    "sharingRateLimitExceeded",
    ["QUOTA_EXCEEDED", "Too much was shared in a short time. Try much later."],
  ],
  [
    "consentRequiredForOwnershipTransfer",
    [
      "PERMISSION_DENIED",
      "This works only inside one Workspace organisation. Otherwise the owner must offer the file in Google Drive, and the new owner accept it.",
    ],
  ],
  [
    "domainPolicy",
    ["PERMISSION_DENIED", "The organisation forbids this. Only its administrator can allow it."],
  ],
  [
    "invalidSharingRequest",
    [
      "INVALID_REQUEST",
      "Look at list_permissions: Google also answers so when it gave access and could not send its email. An address with no Google account needs notify.",
    ],
  ],
  [
    "exportSizeLimitExceeded",
    ["LIMIT_EXCEEDED", "Drive exports at most 10 MB. Read the sheets with sheets_values."],
  ],
]);

/** `account` names whose credentials were used. */
export function explain(error: unknown, account: string): Error {
  if (error instanceof ToolError || error instanceof ToolFailure) return error;
  if (!(error instanceof HttpError)) {
    const kind = error instanceof ToolTimeoutError ? "timeout" : "connection";
    return new ToolFailure(kind, `Google gave no answer (${describe(error)}).`, { cause: error });
  }
  const [code, suggestion] = adviceFor(error, account);
  const retryable = isThrottled(error) || leavesDoubt(error);
  return new ToolError(code, `Google answered ${describe(error)}`, {
    suggestion,
    retryable,
    cause: error,
  });
}

export function outcomeUnknown(error: unknown): ToolError {
  return new ToolError(
    "OUTCOME_UNKNOWN",
    `Outcome unknown: the change was sent, and Google did not confirm it (${describe(error)}).`,
    {
      suggestion: "Read the spreadsheet to see whether it was made, before you send it again.",
      cause: error,
    },
  );
}

function adviceFor(error: HttpError, account: string): Advice {
  if (isThrottled(error)) {
    const asked = error.headers.get("retry-after");
    const wait = asked && /^\d+$/.test(asked) ? `${asked} s` : "a minute";
    return ["BUSY", `Nothing was changed. Wait ${wait}, and put several ranges in one batch call.`];
  }
  if (leavesDoubt(error)) return ["UNAVAILABLE", "Google is having trouble. Try again shortly."];
  const known = error.reasons.map((reason) => BY_REASON.get(reason)).find(Boolean);
  if (known) return known;
  switch (error.status) {
    case 401:
      return [
        "UNAUTHENTICATED",
        "A new token was refused too. Run `sluice sheets login` again, or replace the key file.",
      ];
    case 403:
      if (!error.isFromApi) return BLOCKED;
      return [
        "PERMISSION_DENIED",
        error.reasons.every((reason) => LACKS_ACCESS.includes(reason))
          ? `Unless Google names another cause, share the spreadsheet with ${account}, as an editor for changes. Only its owner can trash it or give it away.`
          : "Nothing was changed. Tell the user Google's reason, since the same call will be refused again.",
      ];
    case 404:
      return ["NOT_FOUND", `Check the id, and that the spreadsheet is shared with ${account}.`];
    default:
      return [
        "INVALID_REQUEST",
        "Nothing was changed. Correct what the message names; sheets_spreadsheet get shows the sheets and their sizes.",
      ];
  }
}

function describe(error: unknown): string {
  if (error instanceof HttpError) {
    return `${[error.status, ...new Set(error.reasons)].join(" ")}: ${maskSecrets(error.message)}`;
  }
  if (error instanceof ToolTimeoutError) return `timed out after ${error.timeoutMs} ms`;
  // All that fetch itself says is "fetch failed".
  const cause = (isRecord(error) && error.cause) || error;
  return String(errorCode(cause) ?? maskSecrets(errorMessage(cause)));
}
