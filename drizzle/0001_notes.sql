ALTER TABLE `sources` ADD `summaries` text DEFAULT '[]' NOT NULL;
--> statement-breakpoint
ALTER TABLE `grades` ADD `metadata` text;
--> statement-breakpoint
ALTER TABLE `grades` ADD `details` text;
--> statement-breakpoint
ALTER TABLE `results` ADD `metadata` text;
