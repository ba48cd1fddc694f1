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
CREATE TABLE `group_labels` (
	`cause` text PRIMARY KEY NOT NULL,
	`name` text,
	`state` text NOT NULL,
	`state_since` integer NOT NULL
);
