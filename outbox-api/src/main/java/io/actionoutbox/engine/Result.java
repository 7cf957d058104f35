package io.actionoutbox.engine;

import io.actionoutbox.spi.ActionRow;

/** One finished call, waiting for a pass to record it. */
record Result(ActionRow action, Verdict verdict, Moment returned) {}
