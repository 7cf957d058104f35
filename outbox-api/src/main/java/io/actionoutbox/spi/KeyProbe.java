package io.actionoutbox.spi;

/** A key to look up. The lane counts only under {@link KeyScope#UNSTARTED_IN_LANE}. */
public record KeyProbe(String key, String lane) {}
