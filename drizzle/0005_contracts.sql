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
