CREATE TABLE `distinct_calls` (
	`id` integer PRIMARY KEY NOT NULL,
	`hash` blob NOT NULL,
	`runs` integer DEFAULT 0 NOT NULL,
	`tool` text NOT NULL,
	`uses` text NOT NULL,
	`target` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `distinct_calls_hash_unique` ON `distinct_calls` (`hash`);--> statement-breakpoint
CREATE TABLE `recorded_policies` (
	`id` integer PRIMARY KEY NOT NULL,
	`permissions` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `recorded_policies_permissions_unique` ON `recorded_policies` (`permissions`);--> statement-breakpoint
CREATE TABLE `run_calls` (
	`run_id` integer PRIMARY KEY NOT NULL,
	`cwd` text,
	`is_claude` integer DEFAULT false NOT NULL,
	`policy_id` integer,
	`calls` blob NOT NULL
);
--> statement-breakpoint
CREATE INDEX `run_calls_policy` ON `run_calls` (`policy_id`) WHERE policy_id is not null;--> statement-breakpoint
CREATE TABLE `policies` (
	`name` text PRIMARY KEY NOT NULL,
	`permissions` text NOT NULL,
	`layers` text NOT NULL,
	`is_sample` integer DEFAULT false NOT NULL,
	`saved_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TRIGGER `sample_policies_remove` AFTER DELETE ON `sources` WHEN old.sample BEGIN
	DELETE FROM `policies` WHERE is_sample AND NOT EXISTS (SELECT 1 FROM `sources` WHERE sample);
END;
