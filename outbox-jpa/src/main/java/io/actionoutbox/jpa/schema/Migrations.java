package io.actionoutbox.jpa.schema;

import io.actionoutbox.jpa.dialect.DatabaseProduct;
import java.util.List;
import java.util.Locale;

/** Every version of the schema. docs/schema.md says how to add one. */
final class Migrations {
  private Migrations() {}

  /** In version order. */
  static List<Migration> of(DatabaseProduct product) {
    String files = "META-INF/outbox/" + product.name().toLowerCase(Locale.ROOT) + "/";
    Shape v1 = v1(product);
    return List.of(
        new Migration(1, files + "V1__create_outbox.sql", v1),
        new Migration(2, files + "V2__intake_and_context.sql", v2(v1, product)));
  }

  private static Shape v2(Shape v1, DatabaseProduct product) {
    String mapped = String.join(" ", v1.mapping().columns()) + " state context expected_table";
    Shape common =
        v1.renameColumn("outbox_sink", "sequence_number", "last_number")
            .addColumns(
                "outbox_sink",
                """
                revision packed_lanes packed_actions packed_due_at packed_expires_at lowest_new_id
                next_lowest_id next_lowest_after lowest_scheduled_at lowest_lane_due_at
                lowest_expires_at lowest_delivered_at total_skipped oldest_content_at
                erased_in_flight has_sources""")
            .renameColumn("outbox_action", "lane_hash", "unstarted_lane_hash")
            .addColumns("outbox_action", "context first_due_at")
            .addColumns("outbox_lane", "opens_at")
            .createTable("outbox_trace", "frames_name uses frames")
            .createTable("outbox_source", "action_id source_number sink source_id")
            .createIndexes("outbox_source", "outbox_source_id")
            .createTable("outbox_intake", mapped)
            .mapEntity("outbox_intake", mapped)
            .createIndexes(
                "outbox_intake",
                "outbox_intake_key outbox_intake_source outbox_intake_lane outbox_intake_order");
    if (product == DatabaseProduct.POSTGRESQL) {
      return common
          .addColumns("outbox_intake", "found_table")
          .dropIndexes("outbox_action", "outbox_action_new")
          .createIndexes("outbox_action", "outbox_action_cancellations")
          .createTable("outbox_lock", "sink")
          .addColumns("outbox_dead", "first_due_at")
          .dropFunctions("outbox_is_held outbox_holders")
          .createFunctions(
              "outbox_action_table outbox_refuse_action outbox_action_holders outbox_intake_holders");
    }

    return product == DatabaseProduct.H2
        ? rebuilt(rebuilt(rebuilt(common, "outbox_action"), "outbox_sink"), "outbox_lane")
            .addColumns("outbox_intake", "found_table")
        : common.addColumns("outbox_intake", "not_generated");
  }

  private static Shape rebuilt(Shape shape, String table) {
    return shape
        .renameTable(table, table + "_old")
        .renameTable(table + "_old", table + "_next")
        .renameTable(table + "_next", table);
  }

  private static Shape v1(DatabaseProduct product) {
    String ofEveryAction =
        """
        id sink lane action_key deduplicate run_key source_name source_id handler_version
        payload_bytes enqueued_at due_at
        """;
    String content = "lane_hash trace_context payload ";
    String progress =
        """
        state lane_position first_position attempts started lost_leases strikes batch_cap held_for
        held_since settled_at dead_reason dead_cause
        """;
    Shape common =
        Shape.EMPTY
            .createTable(
                "outbox_action",
                ofEveryAction + content + progress + "queue_position original_payload")
            .mapEntity("outbox_action", ofEveryAction + content)
            .createIndexes(
                "outbox_action",
                """
                outbox_action_key outbox_action_source outbox_action_held outbox_action_due
                outbox_action_queue""")
            .createTable(
                "outbox_lane",
                """
                lane sink due_at turn head_version suspicion paused halted_by lease_node lease_token
                lease_expires_at lease_through lease_recorded lease_sole_suspect""")
            .createIndexes("outbox_lane", "outbox_lane_due outbox_lane_lease")
            .createTable(
                "outbox_sink",
                """
                sink sequence_number paused waiting dead rate_clear_at total_enqueued total_absorbed
                total_delivered total_retried total_dead_lettered""")
            .createTable("outbox_failure", "id action_id attempt failed_at detail stack_trace")
            .createIndexes("outbox_failure", "outbox_failure_action")
            .createTable("outbox_cause", "dead_cause sink dead_reason letters")
            .createIndexes("outbox_cause", "outbox_cause_letters")
            .createTable("outbox_schema", "version compatible_from");
    if (product == DatabaseProduct.POSTGRESQL) {
      return common
          .createIndexes("outbox_action", "outbox_action_new outbox_action_delivered")
          .createTable("outbox_dead", ofEveryAction + progress)
          .createIndexes(
              "outbox_dead",
              """
              outbox_dead_time outbox_dead_order outbox_dead_key_time outbox_dead_key_order
              outbox_dead_source_time outbox_dead_source_order outbox_dead_lane_time
              outbox_dead_lane_order outbox_dead_cause_time outbox_dead_cause_order
              outbox_dead_reason_time outbox_dead_reason_order""")
          .createFunctions("outbox_holders outbox_is_held outbox_lanes");
    }
    Shape others = common.createIndexes("outbox_action", "outbox_action_settled outbox_dead_order");
    return product == DatabaseProduct.H2 || product == DatabaseProduct.SQLITE
        ? others.addColumns("outbox_sink", "times_locked")
        : others;
  }
}
