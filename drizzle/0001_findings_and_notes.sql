CREATE TABLE `contract_checks` (
	`run_id` integer PRIMARY KEY NOT NULL,
	`standings` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `violations` (
	`run_id` integer NOT NULL,
	`ordinal` integer NOT NULL,
	`contract` text NOT NULL,
	`step` text,
	`step_number` integer,
	`message` text NOT NULL,
	`is_attempt` integer DEFAULT false NOT NULL,
	PRIMARY KEY(`run_id`, `ordinal`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `failures` (
	`id` integer PRIMARY KEY NOT NULL,
	`run_id` integer,
	`result_id` integer,
	`cause` text NOT NULL,
	`kind` text NOT NULL,
	`title` text NOT NULL,
	`pattern` text NOT NULL,
	`wording` text NOT NULL,
	`sentence` text NOT NULL,
	`step` text,
	`suspects` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `failures_run` ON `failures` (`run_id`);
--> statement-breakpoint
CREATE UNIQUE INDEX `failures_result` ON `failures` (`result_id`);
--> statement-breakpoint
CREATE INDEX `failures_cause` ON `failures` (`cause`);
--> statement-breakpoint
CREATE TABLE `group_labels` (
	`cause` text PRIMARY KEY NOT NULL,
	`name` text,
	`state` text NOT NULL,
	`state_since` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `run_signs` (
	`run_id` integer NOT NULL,
	`sign` text NOT NULL,
	`suite` text NOT NULL,
	`status` text NOT NULL,
	`is_unresolved` integer DEFAULT false NOT NULL,
	`calls` integer DEFAULT 0 NOT NULL,
	`kind` text,
	`title` text,
	`wording` text,
	`step` text,
	PRIMARY KEY(`run_id`, `sign`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `run_signs_sign` ON `run_signs` (`sign`,`status`,`suite`);
--> statement-breakpoint
CREATE TABLE `sign_counts` (
	`suite` text NOT NULL,
	`sign` text NOT NULL,
	`failed` integer DEFAULT 0 NOT NULL,
	`passed` integer DEFAULT 0 NOT NULL,
	`recovered` integer DEFAULT 0 NOT NULL,
	`standing` text DEFAULT 'unproven' NOT NULL,
	`level` integer,
	`is_stale` integer DEFAULT false NOT NULL,
	PRIMARY KEY(`suite`, `sign`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `sign_counts_stale` ON `sign_counts` (`is_stale`) WHERE is_stale = 1;
--> statement-breakpoint
CREATE TABLE `notes` (
	`run_uid` text NOT NULL,
	`step` text NOT NULL,
	`text` text NOT NULL,
	`tags` text NOT NULL,
	PRIMARY KEY(`run_uid`, `step`)
);
--> statement-breakpoint
CREATE TABLE `own_verdicts` (
	`source_uid` text NOT NULL,
	`row` integer NOT NULL,
	`verdict` text NOT NULL,
	`reason` text NOT NULL,
	PRIMARY KEY(`source_uid`, `row`)
);
--> statement-breakpoint
CREATE TABLE `saved_filters` (
	`name` text PRIMARY KEY NOT NULL,
	`filter` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `suite_graders` (
	`suite` text PRIMARY KEY NOT NULL,
	`grader` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `distinct_calls` (
	`id` integer PRIMARY KEY NOT NULL,
	`hash` blob NOT NULL,
	`runs` integer DEFAULT 0 NOT NULL,
	`tool` text NOT NULL,
	`uses` text NOT NULL,
	`target` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `distinct_calls_hash_unique` ON `distinct_calls` (`hash`);
--> statement-breakpoint
CREATE TABLE `policies` (
	`name` text PRIMARY KEY NOT NULL,
	`permissions` text NOT NULL,
	`layers` text NOT NULL,
	`is_sample` integer DEFAULT false NOT NULL,
	`saved_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `recorded_policies` (
	`id` integer PRIMARY KEY NOT NULL,
	`permissions` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `recorded_policies_permissions_unique` ON `recorded_policies` (`permissions`);
--> statement-breakpoint
CREATE TABLE `refused_calls` (
	`run_id` integer NOT NULL,
	`step` integer NOT NULL,
	`tool` text NOT NULL,
	`refused_by` text NOT NULL,
	PRIMARY KEY(`run_id`, `step`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `run_calls` (
	`run_id` integer PRIMARY KEY NOT NULL,
	`cwd` text,
	`is_claude` integer DEFAULT false NOT NULL,
	`policy_id` integer,
	`calls` blob NOT NULL
);
--> statement-breakpoint
CREATE INDEX `run_calls_policy` ON `run_calls` (`policy_id`) WHERE policy_id is not null;
--> statement-breakpoint
CREATE TABLE `call_times` (
	`run_id` integer NOT NULL,
	`tool` text NOT NULL,
	`model` text NOT NULL,
	`times` text NOT NULL,
	PRIMARY KEY(`run_id`, `tool`, `model`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `step_blocks` (
	`run_id` integer NOT NULL,
	`first` integer NOT NULL,
	`step_ids` text NOT NULL,
	`data` blob NOT NULL,
	PRIMARY KEY(`run_id`, `first`)
);
--> statement-breakpoint
CREATE TABLE `deleted_runs` (
	`uid` text PRIMARY KEY NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `deleted_sources` (
	`path_digest` text PRIMARY KEY NOT NULL,
	`uid` text NOT NULL,
	`hash` text NOT NULL,
	`size` integer NOT NULL,
	`omitted` text NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
DROP INDEX `grades_source`;
--> statement-breakpoint
ALTER TABLE `grades` ADD `metadata` text;
--> statement-breakpoint
ALTER TABLE `grades` ADD `details` text;
--> statement-breakpoint
ALTER TABLE `grades` ADD `origin` text;
--> statement-breakpoint
CREATE INDEX `grades_origin` ON `grades` (origin ->> 'id',origin ->> 'place') WHERE origin is not null;
--> statement-breakpoint
CREATE INDEX `grades_origin_hash` ON `grades` (origin ->> 'hash') WHERE origin is not null;
--> statement-breakpoint
CREATE INDEX `grades_source` ON `grades` (`source_id`,`row`);
--> statement-breakpoint
ALTER TABLE `parts` ADD `origin` text;
--> statement-breakpoint
CREATE INDEX `parts_origin` ON `parts` (origin ->> 'id',origin ->> 'place') WHERE origin is not null;
--> statement-breakpoint
CREATE INDEX `parts_origin_hash` ON `parts` (origin ->> 'hash') WHERE origin is not null;
--> statement-breakpoint
ALTER TABLE `results` ADD `metadata` text;
--> statement-breakpoint
ALTER TABLE `runs` ADD `has_own_verdict` integer DEFAULT false NOT NULL;
--> statement-breakpoint
ALTER TABLE `runs` ADD `has_note` integer DEFAULT false NOT NULL;
--> statement-breakpoint
ALTER TABLE `sources` ADD `summaries` text DEFAULT '[]' NOT NULL;
--> statement-breakpoint
ALTER TABLE `sources` ADD `stamp` text;
--> statement-breakpoint
ALTER TABLE `sources` ADD `running_runs` text DEFAULT '[]' NOT NULL;
--> statement-breakpoint
ALTER TABLE `sources` ADD `running_until` integer;
--> statement-breakpoint
ALTER TABLE `sources` ADD `copy` text DEFAULT 'whole' NOT NULL;
--> statement-breakpoint
CREATE INDEX `sources_hash` ON `sources` (`hash`);
--> statement-breakpoint
CREATE INDEX `sources_stamp` ON `sources` (`stamp`) WHERE stamp is not null;
--> statement-breakpoint
CREATE INDEX `sources_running` ON `sources` (`running_until`) WHERE running_until is not null;
--> statement-breakpoint
CREATE INDEX `sources_to_wipe` ON `sources` (`id`) WHERE copy = 'to-wipe';
--> statement-breakpoint
CREATE TRIGGER `run_signs_added` AFTER INSERT ON `run_signs`
WHEN new.status = 'passed' OR (new.status = 'failed' AND new.is_unresolved) BEGIN
	INSERT INTO sign_counts (suite, sign, failed, passed, recovered, is_stale)
	VALUES (new.suite, new.sign, new.status = 'failed', new.status = 'passed' AND new.is_unresolved, NOT new.is_unresolved, 1)
	ON CONFLICT DO UPDATE SET failed = failed + excluded.failed, passed = passed + excluded.passed,
		recovered = recovered + excluded.recovered, is_stale = 1;
END;
--> statement-breakpoint
CREATE TRIGGER `run_signs_removed` AFTER DELETE ON `run_signs`
WHEN old.status = 'passed' OR (old.status = 'failed' AND old.is_unresolved) BEGIN
	UPDATE sign_counts SET failed = failed - (old.status = 'failed'), passed = passed - (old.status = 'passed' AND old.is_unresolved),
		recovered = recovered - (NOT old.is_unresolved), is_stale = 1
	WHERE suite = old.suite AND sign = old.sign;
END;
--> statement-breakpoint
CREATE TRIGGER `sample_policies_remove` AFTER DELETE ON `sources` WHEN old.sample BEGIN
	DELETE FROM `policies` WHERE is_sample AND NOT EXISTS (SELECT 1 FROM `sources` WHERE sample);
END;
--> statement-breakpoint
UPDATE `sources` SET `copy` = 'to-wipe' WHERE json_array_length(`omitted`, '$.runs') + json_array_length(`omitted`, '$.rows') > 0;
--> statement-breakpoint
INSERT INTO `body_index` (`body_index`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
INSERT INTO `body_index` (`body_index`, rank) VALUES ('automerge', 32);
--> statement-breakpoint
INSERT INTO `body_index` (`body_index`, rank) VALUES ('crisismerge', 128);
--> statement-breakpoint
INSERT INTO `refused_calls` SELECT run_id, step, tool, refused_by FROM `tool_calls` WHERE refused_by IS NOT NULL;
--> statement-breakpoint
INSERT INTO `call_times` SELECT run_id, tool, '', group_concat(duration_ms) FROM `tool_calls` WHERE duration_ms IS NOT NULL AND tool <> '' GROUP BY 1, 2;
--> statement-breakpoint
INSERT INTO `call_times` SELECT run_id, '', coalesce(model, ''), group_concat(duration_ms) FROM `model_calls` WHERE duration_ms IS NOT NULL GROUP BY 1, 3;
--> statement-breakpoint
DROP TABLE `model_calls`;
--> statement-breakpoint
DROP TABLE `tool_calls`;
