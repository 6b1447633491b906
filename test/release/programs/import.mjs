import * as kit from "@mcp-sluice/kit";
import * as output from "@mcp-sluice/output";
import * as proxy from "@mcp-sluice/proxy";
import main from "./filter.cjs";

void main(kit, output, proxy);
