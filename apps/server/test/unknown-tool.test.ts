import { expect, test } from "vitest";
import { connect, scratchFolder } from "../../../test/helpers.js";
import { createServer } from "../src/index.js";

test.each(["no_such_tool", "constructor"])(
  "the tool %s is an error of the protocol",
  async (name) => {
    const { call } = await connect(
      await createServer({ root: scratchFolder(), toolsets: ["search"] }),
    );
    await expect(call(name)).rejects.toMatchObject({ code: -32602 });
  },
);
