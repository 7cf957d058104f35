package io.actionoutbox;

/**
 * What an enqueue call could see. The final decision is made after the commit, so a duplicate from
 * an overlapping transaction counts as enqueued here and is still absorbed.
 *
 * @param enqueued the payloads that looked new
 * @param absorbed the duplicates that the calling transaction can see, its own included
 */
public record EnqueueReport(int enqueued, int absorbed) {}
