ALTER TABLE `sources` ADD `stamp` text;
--> statement-breakpoint
ALTER TABLE `sources` ADD `running_runs` text DEFAULT '[]' NOT NULL;
--> statement-breakpoint
ALTER TABLE `sources` ADD `running_until` integer;
--> statement-breakpoint
ALTER TABLE `sources` ADD `copy` text DEFAULT 'whole' NOT NULL;
--> statement-breakpoint
UPDATE `sources` SET `copy` = 'to-wipe' WHERE json_array_length(`omitted`, '$.runs') + json_array_length(`omitted`, '$.rows') > 0;
--> statement-breakpoint
CREATE INDEX `sources_stamp` ON `sources` (`stamp`) WHERE stamp is not null;
--> statement-breakpoint
CREATE INDEX `sources_running` ON `sources` (`running_until`) WHERE running_until is not null;
--> statement-breakpoint
CREATE INDEX `sources_to_wipe` ON `sources` (`id`) WHERE copy = 'to-wipe';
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
INSERT INTO `body_index` (`body_index`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
INSERT INTO `body_index` (`body_index`, rank) VALUES ('automerge', 32);
--> statement-breakpoint
INSERT INTO `body_index` (`body_index`, rank) VALUES ('crisismerge', 128);
