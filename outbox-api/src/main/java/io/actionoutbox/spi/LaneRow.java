package io.actionoutbox.spi;

import org.jspecify.annotations.Nullable;

/**
 * A lane that has work, is halted or is paused.
 *
 * @param dueAt when it may be claimed; {@link Times#NEVER} while it is leased or cannot move
 * @param turn orders lanes that are due at the same time; unique in the sink
 * @param headVersion the handler version of its first action
 * @param suspicion 0, 1 or 2: how many leases its first action has lost, where 2 means several
 * @param haltedBy the id of the dead letter that it waits for, or 0
 */
public record LaneRow(
    String name,
    long dueAt,
    long turn,
    int headVersion,
    int suspicion,
    boolean paused,
    long haltedBy,
    @Nullable Lease lease) {}
