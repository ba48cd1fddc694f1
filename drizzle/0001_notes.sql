ALTER TABLE `sources` ADD `summaries` text DEFAULT '[]' NOT NULL;
--> statement-breakpoint
ALTER TABLE `grades` ADD `metadata` text;
--> statement-breakpoint
ALTER TABLE `grades` ADD `details` text;
--> statement-breakpoint
ALTER TABLE `results` ADD `metadata` text;
--> statement-breakpoint
ALTER TABLE `runs` ADD `has_own_verdict` integer DEFAULT false NOT NULL;
--> statement-breakpoint
ALTER TABLE `runs` ADD `has_note` integer DEFAULT false NOT NULL;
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
CREATE TABLE `suite_graders` (
	`suite` text PRIMARY KEY NOT NULL,
	`grader` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `saved_filters` (
	`name` text PRIMARY KEY NOT NULL,
	`filter` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `step_blocks` (
	`run_id` integer NOT NULL,
	`first` integer NOT NULL,
	`step_ids` text NOT NULL,
	`data` blob NOT NULL,
	PRIMARY KEY(`run_id`, `first`)
);
--> statement-breakpoint
DROP INDEX `grades_source`;
--> statement-breakpoint
CREATE INDEX `grades_source` ON `grades` (`source_id`,`row`);
--> statement-breakpoint
CREATE INDEX `sources_hash` ON `sources` (`hash`);
--> statement-breakpoint
ALTER TABLE `parts` ADD `origin` text;
--> statement-breakpoint
CREATE INDEX `parts_origin` ON `parts` (origin ->> 'id',origin ->> 'place') WHERE origin is not null;
--> statement-breakpoint
CREATE INDEX `parts_origin_hash` ON `parts` (origin ->> 'hash') WHERE origin is not null;
--> statement-breakpoint
ALTER TABLE `grades` ADD `origin` text;
--> statement-breakpoint
CREATE INDEX `grades_origin` ON `grades` (origin ->> 'id',origin ->> 'place') WHERE origin is not null;
--> statement-breakpoint
CREATE INDEX `grades_origin_hash` ON `grades` (origin ->> 'hash') WHERE origin is not null;
--> statement-breakpoint
DROP TABLE `model_calls`;
--> statement-breakpoint
CREATE TABLE `call_times` (
	`run_id` integer NOT NULL,
	`tool` text NOT NULL,
	`model` text NOT NULL,
	`times` text NOT NULL,
	PRIMARY KEY(`run_id`, `tool`, `model`)
) WITHOUT ROWID;
