// The scenarios run in this order, in one window. Trust cannot be taken back without a reload, so those that need
// none come first, and the last of all moves the bundled server.
import "./untrusted.ts";
import "./findings.ts";
import "./reports.ts";
import "./views.ts";
import "./live.ts";
import "./set-up.ts";
