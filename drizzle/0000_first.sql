CREATE TABLE `body_blocks` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`source_id` integer NOT NULL,
	`part` integer NOT NULL,
	`first` integer NOT NULL,
	`data` blob NOT NULL,
	FOREIGN KEY (`source_id`) REFERENCES `sources`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `body_blocks_place` ON `body_blocks` (`source_id`,`part`,`first`);--> statement-breakpoint
CREATE TABLE `call_claims` (
	`call` text NOT NULL,
	`run_id` integer NOT NULL,
	PRIMARY KEY(`call`, `run_id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `call_claims_run` ON `call_claims` (`run_id`);--> statement-breakpoint
CREATE TABLE `grades` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`source_id` integer NOT NULL,
	`row` integer NOT NULL,
	`line` integer NOT NULL,
	`series` text NOT NULL,
	`result_id` integer,
	`is_deleted` integer DEFAULT false NOT NULL,
	`stated` text NOT NULL,
	`suite` text NOT NULL,
	`model` text NOT NULL,
	`batch` text NOT NULL,
	`trial` integer,
	`grader` text NOT NULL,
	`verdict` text NOT NULL,
	`score` real,
	`scores` text NOT NULL,
	`latency_ms` real,
	`cost_usd` real,
	`input` integer,
	`output` integer,
	`cache_read` integer,
	`cache_write` integer,
	`started_at` integer,
	`session_id` text,
	`trajectory` text,
	`reason` text,
	`error` text,
	`answer` text,
	FOREIGN KEY (`source_id`) REFERENCES `sources`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `grades_source` ON `grades` (`source_id`);--> statement-breakpoint
CREATE INDEX `grades_series` ON `grades` (`series`);--> statement-breakpoint
CREATE INDEX `grades_result` ON `grades` (`result_id`);--> statement-breakpoint
CREATE TABLE `model_calls` (
	`run_id` integer NOT NULL,
	`number` integer NOT NULL,
	`model` text,
	`duration_ms` integer,
	PRIMARY KEY(`run_id`, `number`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `models` (
	`id` integer PRIMARY KEY NOT NULL,
	`name` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `models_name_unique` ON `models` (`name`);--> statement-breakpoint
CREATE TABLE `parts` (
	`id` integer PRIMARY KEY NOT NULL,
	`source_id` integer NOT NULL,
	`ordinal` integer NOT NULL,
	`run_uid` text NOT NULL,
	`outline` blob NOT NULL,
	FOREIGN KEY (`source_id`) REFERENCES `sources`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `parts_source` ON `parts` (`source_id`,`ordinal`,`run_uid`);--> statement-breakpoint
CREATE INDEX `parts_run` ON `parts` (`run_uid`,`source_id`);--> statement-breakpoint
CREATE TABLE `results` (
	`id` integer PRIMARY KEY NOT NULL,
	`uid` text NOT NULL,
	`series` text NOT NULL,
	`grade_id` integer NOT NULL,
	`run_id` integer,
	`is_linked_by_name` integer DEFAULT false NOT NULL,
	`session_id` text,
	`trajectory` text,
	`trajectory_name` text,
	`suite` text NOT NULL,
	`case` text NOT NULL,
	`model` text NOT NULL,
	`model_is_guess` integer DEFAULT false NOT NULL,
	`variant` text,
	`batch` text NOT NULL,
	`trial` integer NOT NULL,
	`tags` text NOT NULL,
	`status` text NOT NULL,
	`verdict` text NOT NULL,
	`grader` text NOT NULL,
	`score` real,
	`started_at` integer,
	`imported_at` integer NOT NULL,
	`duration_ms` real,
	`input` integer,
	`output` integer,
	`cache_read` integer,
	`cache_write` integer,
	`total_tokens` integer,
	`cost` integer,
	`reported_cost` integer,
	`cost_is_partial` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `results_uid_unique` ON `results` (`uid`);--> statement-breakpoint
CREATE INDEX `results_series` ON `results` (`series`);--> statement-breakpoint
CREATE INDEX `results_run` ON `results` (`run_id`);--> statement-breakpoint
CREATE INDEX `results_arm` ON `results` (`suite`,`model`,`variant`,`batch`,`started_at`,`imported_at`);--> statement-breakpoint
CREATE INDEX `results_case` ON `results` (`case`);--> statement-breakpoint
CREATE INDEX `results_session` ON `results` (`session_id`) WHERE session_id is not null;--> statement-breakpoint
CREATE INDEX `results_trajectory` ON `results` (`trajectory_name`) WHERE trajectory_name is not null;--> statement-breakpoint
CREATE TABLE `run_marks` (
	`field` text NOT NULL,
	`value` text NOT NULL,
	`run_id` integer NOT NULL,
	PRIMARY KEY(`field`, `value`, `run_id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `run_marks_run` ON `run_marks` (`run_id`);--> statement-breakpoint
CREATE TABLE `run_tools` (
	`run_id` integer NOT NULL,
	`tool` text NOT NULL,
	`model` text NOT NULL,
	`kind` text NOT NULL,
	`ran` integer DEFAULT 0 NOT NULL,
	`errored` integer DEFAULT 0 NOT NULL,
	`denied` integer DEFAULT 0 NOT NULL,
	`unanswered` integer DEFAULT 0 NOT NULL,
	PRIMARY KEY(`run_id`, `tool`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `run_tools_tool` ON `run_tools` (`tool`,`ran`,`errored`,`denied`);--> statement-breakpoint
CREATE TABLE `run_usage` (
	`run_id` integer NOT NULL,
	`quarter` integer NOT NULL,
	`model` text NOT NULL,
	`project` text NOT NULL,
	`suite` text NOT NULL,
	`known` integer NOT NULL,
	`input` integer,
	`output` integer,
	`cache_read` integer,
	`cache_write` integer,
	`cost` integer,
	`reported_cost` integer,
	PRIMARY KEY(`run_id`, `quarter`, `model`, `known`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `run_usage_model` ON `run_usage` (`model`);--> statement-breakpoint
CREATE TABLE `runs` (
	`id` integer PRIMARY KEY NOT NULL,
	`uid` text NOT NULL,
	`external_id` text,
	`result_id` integer,
	`status` text DEFAULT 'unknown' NOT NULL,
	`verdict` text,
	`ending` text DEFAULT 'unknown' NOT NULL,
	`score` real,
	`model` text,
	`suite` text,
	`case` text,
	`variant` text,
	`batch` text,
	`trial` integer,
	`project` text,
	`mode` text,
	`toolset_id` integer,
	`started_at` integer,
	`ended_at` integer,
	`imported_at` integer DEFAULT 0 NOT NULL,
	`sort_at` integer DEFAULT 0 NOT NULL,
	`duration_ms` real,
	`steps` integer DEFAULT 0 NOT NULL,
	`model_calls` integer DEFAULT 0 NOT NULL,
	`tool_calls` integer DEFAULT 0 NOT NULL,
	`tool_errors` integer DEFAULT 0 NOT NULL,
	`denied_calls` integer DEFAULT 0 NOT NULL,
	`input` integer,
	`output` integer,
	`cache_read` integer,
	`cache_write` integer,
	`total_tokens` integer,
	`tokens_are_partial` integer DEFAULT false NOT NULL,
	`cost` integer,
	`reported_cost` integer,
	`cost_is_partial` integer DEFAULT false NOT NULL,
	`stated` text NOT NULL,
	`flagged` text DEFAULT '{}' NOT NULL,
	`tags` text NOT NULL,
	`strip` text DEFAULT '' NOT NULL,
	`title` text DEFAULT '' NOT NULL,
	`reason` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `runs_uid_unique` ON `runs` (`uid`);--> statement-breakpoint
CREATE INDEX `runs_time` ON `runs` (`sort_at`);--> statement-breakpoint
CREATE INDEX `runs_external` ON `runs` (`external_id`);--> statement-breakpoint
CREATE INDEX `runs_status` ON `runs` (`status`,`sort_at`);--> statement-breakpoint
CREATE INDEX `runs_model` ON `runs` (`model`,`sort_at`);--> statement-breakpoint
CREATE INDEX `runs_case` ON `runs` (`case`);--> statement-breakpoint
CREATE INDEX `runs_batch` ON `runs` (`batch`,`suite`,`started_at`,`imported_at`);--> statement-breakpoint
CREATE INDEX `runs_facets` ON `runs` (`status`,`model`,`suite`,`variant`,`batch`,`project`,`ending`);--> statement-breakpoint
CREATE INDEX `runs_toolset` ON `runs` (`model`,`toolset_id`);--> statement-breakpoint
CREATE TABLE `settings` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `source_blocks` (
	`content_id` integer NOT NULL,
	`start` integer NOT NULL,
	`data` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `source_blocks_place` ON `source_blocks` (`content_id`,`start`);--> statement-breakpoint
CREATE TABLE `sources` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`uid` text NOT NULL,
	`state` text NOT NULL,
	`content_id` integer NOT NULL,
	`name` text NOT NULL,
	`path` text NOT NULL,
	`aliases` text NOT NULL,
	`format` text NOT NULL,
	`hash` text NOT NULL,
	`size` integer NOT NULL,
	`head` blob NOT NULL,
	`options` text NOT NULL,
	`fallbacks` text NOT NULL,
	`omitted` text NOT NULL,
	`warnings` text NOT NULL,
	`unknown_records` text NOT NULL,
	`mapping` text,
	`sample` integer DEFAULT false NOT NULL,
	`imported_at` integer NOT NULL,
	`writer` integer NOT NULL,
	`touched_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `sources_uid` ON `sources` (`uid`);--> statement-breakpoint
CREATE INDEX `sources_head` ON `sources` (`head`);--> statement-breakpoint
CREATE INDEX `sources_content` ON `sources` (`content_id`);--> statement-breakpoint
CREATE INDEX `sources_state` ON `sources` (`state`,`sample`);--> statement-breakpoint
CREATE TABLE `tool_calls` (
	`run_id` integer NOT NULL,
	`step` integer NOT NULL,
	`tool` text NOT NULL,
	`outcome` text NOT NULL,
	`refused_by` text,
	`duration_ms` integer,
	PRIMARY KEY(`run_id`, `step`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `tool_calls_refused` ON `tool_calls` (`refused_by`,`tool`) WHERE refused_by is not null;--> statement-breakpoint
CREATE TABLE `tool_totals` (
	`tool` text NOT NULL,
	`model` text NOT NULL,
	`kind` text NOT NULL,
	`ran` integer DEFAULT 0 NOT NULL,
	`errored` integer DEFAULT 0 NOT NULL,
	`denied` integer DEFAULT 0 NOT NULL,
	`unanswered` integer DEFAULT 0 NOT NULL,
	`members` integer DEFAULT 0 NOT NULL,
	PRIMARY KEY(`tool`, `model`, `kind`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `toolsets` (
	`id` integer PRIMARY KEY NOT NULL,
	`tools` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `toolsets_tools_unique` ON `toolsets` (`tools`);--> statement-breakpoint
CREATE TABLE `usage_totals` (
	`quarter` integer NOT NULL,
	`model` text NOT NULL,
	`project` text NOT NULL,
	`suite` text NOT NULL,
	`known` integer NOT NULL,
	`input` integer,
	`output` integer,
	`cache_read` integer,
	`cache_write` integer,
	`cost` integer,
	`reported_cost` integer,
	`members` integer DEFAULT 0 NOT NULL,
	PRIMARY KEY(`quarter`, `model`, `project`, `suite`, `known`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE VIRTUAL TABLE `body_index` USING fts5(text, content='', contentless_delete=1, tokenize='unicode61 remove_diacritics 0');
--> statement-breakpoint
CREATE VIRTUAL TABLE `grade_index` USING fts5(text, content='', contentless_delete=1, tokenize='unicode61 remove_diacritics 0');
--> statement-breakpoint
CREATE TRIGGER `body_blocks_remove` AFTER DELETE ON `body_blocks` BEGIN
	DELETE FROM `body_index` WHERE rowid = old.id;
END;
--> statement-breakpoint
CREATE TRIGGER `grades_remove` AFTER DELETE ON `grades` BEGIN
	DELETE FROM `grade_index` WHERE rowid = old.id;
END;
--> statement-breakpoint
CREATE TRIGGER `run_tools_add` AFTER INSERT ON `run_tools` BEGIN
	INSERT INTO `tool_totals` (tool, model, kind, ran, errored, denied, unanswered, members)
	VALUES (new.tool, new.model, new.kind, new.ran, new.errored, new.denied, new.unanswered, 1)
	ON CONFLICT (tool, model, kind) DO UPDATE SET
		ran = ran + new.ran, errored = errored + new.errored, denied = denied + new.denied, unanswered = unanswered + new.unanswered, members = members + 1;
END;
--> statement-breakpoint
CREATE TRIGGER `run_tools_remove` AFTER DELETE ON `run_tools` BEGIN
	UPDATE `tool_totals` SET
		ran = ran - old.ran, errored = errored - old.errored, denied = denied - old.denied, unanswered = unanswered - old.unanswered, members = members - 1
	WHERE tool = old.tool AND model = old.model AND kind = old.kind;
	DELETE FROM `tool_totals` WHERE tool = old.tool AND model = old.model AND kind = old.kind AND members = 0;
END;
--> statement-breakpoint
CREATE TRIGGER `run_usage_add` AFTER INSERT ON `run_usage` BEGIN
	INSERT INTO `usage_totals` (quarter, model, project, suite, known, input, output, cache_read, cache_write, cost, reported_cost, members)
	VALUES (new.quarter, new.model, new.project, new.suite, new.known, new.input, new.output, new.cache_read, new.cache_write, new.cost, new.reported_cost, 1)
	ON CONFLICT (quarter, model, project, suite, known) DO UPDATE SET
		input = input + new.input, output = output + new.output, cache_read = cache_read + new.cache_read, cache_write = cache_write + new.cache_write, cost = cost + new.cost, reported_cost = reported_cost + new.reported_cost, members = members + 1;
END;
--> statement-breakpoint
CREATE TRIGGER `run_usage_remove` AFTER DELETE ON `run_usage` BEGIN
	UPDATE `usage_totals` SET
		input = input - old.input, output = output - old.output, cache_read = cache_read - old.cache_read, cache_write = cache_write - old.cache_write, cost = cost - old.cost, reported_cost = reported_cost - old.reported_cost, members = members - 1
	WHERE quarter = old.quarter AND model = old.model AND project = old.project AND suite = old.suite AND known = old.known;
	DELETE FROM `usage_totals` WHERE quarter = old.quarter AND model = old.model AND project = old.project AND suite = old.suite AND known = old.known AND members = 0;
END;
