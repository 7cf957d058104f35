-- Action Outbox on MySQL. Times are microseconds since the epoch.
-- state: 0 held, 1 new, 2 scheduled, 3 queued, 4 delivered, 5 dead.
-- Each statement commits, and each can be repeated, so a run that was cut off can start again.

create table if not exists outbox_action (
  id bigint not null auto_increment primary key,
  sink varchar(128) not null,
  lane varchar(512) not null,
  action_key varchar(512) not null,
  deduplicate varchar(16) not null,
  run_key varchar(36),
  source_name varchar(128),
  source_id varchar(512),
  handler_version integer not null,
  payload_bytes integer not null,
  enqueued_at bigint not null,
  state smallint not null default 1,
  due_at bigint not null,
  lane_hash integer not null,
  lane_position bigint not null default 0,
  first_position bigint not null default 0,
  queue_position bigint,
  attempts integer not null default 0,
  started boolean not null default false,
  lost_leases integer not null default 0,
  strikes integer not null default 0,
  batch_cap integer not null default 0,
  held_for bigint,
  held_since bigint,
  settled_at bigint not null default 0,
  dead_reason varchar(32),
  dead_cause varchar(200),
  trace_context varchar(1024),
  payload longtext not null,
  original_payload longtext,
  index outbox_action_key (action_key, sink, state, lane_hash, id),
  index outbox_action_source (source_id, sink, id),
  index outbox_action_held (held_for),
  index outbox_action_settled (sink, state, settled_at, id),
  index outbox_action_due (sink, state, due_at, id),
  index outbox_action_queue (lane, sink, queue_position),
  index outbox_dead_order (sink, state, first_position)
) engine = InnoDB row_format = dynamic character set utf8mb4 collate utf8mb4_0900_bin;

create table if not exists outbox_lane (
  lane varchar(512) not null,
  sink varchar(128) not null,
  due_at bigint not null,
  turn bigint not null,
  head_version integer not null,
  suspicion integer not null,
  paused boolean not null,
  halted_by bigint not null,
  lease_node varchar(128),
  lease_token bigint,
  lease_expires_at bigint,
  lease_through bigint,
  lease_recorded integer,
  lease_sole_suspect boolean,
  primary key (lane, sink),
  index outbox_lane_due (sink, head_version, due_at, turn),
  index outbox_lane_lease (sink, lease_expires_at)
) engine = InnoDB row_format = dynamic character set utf8mb4 collate utf8mb4_0900_bin;

create table if not exists outbox_sink (
  sink varchar(128) not null primary key,
  sequence_number bigint not null default 0,
  paused boolean not null default false,
  waiting bigint not null default 0,
  dead bigint not null default 0,
  rate_clear_at bigint not null default 0,
  total_enqueued bigint not null default 0,
  total_absorbed bigint not null default 0,
  total_delivered bigint not null default 0,
  total_retried bigint not null default 0,
  total_dead_lettered bigint not null default 0
) engine = InnoDB row_format = dynamic character set utf8mb4 collate utf8mb4_0900_bin;

create table if not exists outbox_failure (
  id bigint not null auto_increment primary key,
  action_id bigint not null,
  attempt integer not null,
  failed_at bigint not null,
  detail text not null,
  stack_trace text,
  index outbox_failure_action (action_id, id)
) engine = InnoDB row_format = dynamic character set utf8mb4 collate utf8mb4_0900_bin;

create table if not exists outbox_cause (
  dead_cause varchar(200) not null,
  sink varchar(128) not null,
  dead_reason varchar(32) not null,
  letters bigint not null,
  primary key (dead_cause, sink, dead_reason),
  index outbox_cause_letters (sink, letters)
) engine = InnoDB row_format = dynamic character set utf8mb4 collate utf8mb4_0900_bin;

-- Code that knows at least version compatible_from may run on this version.
create table if not exists outbox_schema (
  version integer not null primary key,
  compatible_from integer not null
) engine = InnoDB row_format = dynamic character set utf8mb4 collate utf8mb4_0900_bin;

insert into outbox_schema (version, compatible_from) values (1, 1) on duplicate key update version = version;
