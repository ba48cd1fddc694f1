CREATE TABLE `__new_notes` (
	`run_uid` text NOT NULL,
	`step` text NOT NULL,
	`text` text NOT NULL,
	`tags` text NOT NULL,
	`author` text DEFAULT '' NOT NULL,
	PRIMARY KEY(`run_uid`, `step`, `author`)
);
--> statement-breakpoint
INSERT INTO `__new_notes`("run_uid", "step", "text", "tags") SELECT "run_uid", "step", "text", "tags" FROM `notes`;--> statement-breakpoint
DROP TABLE `notes`;--> statement-breakpoint
ALTER TABLE `__new_notes` RENAME TO `notes`;--> statement-breakpoint
ALTER TABLE `own_verdicts` ADD `author` text;
--> statement-breakpoint
CREATE TABLE `reviews` (
	`known_by` text NOT NULL,
	`uid` text NOT NULL,
	`row` integer NOT NULL,
	`at` integer NOT NULL,
	`review` text NOT NULL,
	PRIMARY KEY(`known_by`, `uid`, `row`, `at`)
);
--> statement-breakpoint
ALTER TABLE `failures` ADD `review` text;--> statement-breakpoint
ALTER TABLE `failures` ADD `rule` text;--> statement-breakpoint
CREATE INDEX `failures_reviewed` ON `failures` (`id`) WHERE review is not null;
