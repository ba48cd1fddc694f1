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
--> statement-breakpoint
CREATE TRIGGER `failures_add_stamp` AFTER INSERT ON `failures` BEGIN
	INSERT INTO `range_stamps` VALUES (iif(new.run_id IS NULL, 'results', 'runs'), coalesce(new.run_id, new.result_id) >> 10, random() >> 11) ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;
--> statement-breakpoint
CREATE TRIGGER `failures_change_stamp` AFTER UPDATE ON `failures` BEGIN
	INSERT INTO `range_stamps` VALUES (iif(new.run_id IS NULL, 'results', 'runs'), coalesce(new.run_id, new.result_id) >> 10, random() >> 11) ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;
--> statement-breakpoint
CREATE TRIGGER `failures_remove_stamp` AFTER DELETE ON `failures` BEGIN
	INSERT INTO `range_stamps` VALUES (iif(old.run_id IS NULL, 'results', 'runs'), coalesce(old.run_id, old.result_id) >> 10, random() >> 11) ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;
--> statement-breakpoint
CREATE TRIGGER `runs_change_results_stamp` AFTER UPDATE ON `runs` BEGIN
	INSERT INTO `range_stamps` SELECT 'results', id >> 10, random() >> 11 FROM `results` WHERE run_id = new.id ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;
