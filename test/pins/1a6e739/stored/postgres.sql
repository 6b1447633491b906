SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.review_blobs (
    id text NOT NULL,
    content text NOT NULL
);

CREATE TABLE public.review_changes (
    item_id integer NOT NULL,
    version integer NOT NULL,
    git_diff text NOT NULL,
    base_commit text,
    branch text,
    fingerprint text NOT NULL,
    files text NOT NULL
);

CREATE TABLE public.review_counts (
    project_id text NOT NULL,
    status text NOT NULL,
    type text NOT NULL,
    phase text NOT NULL,
    urgency integer NOT NULL,
    items integer NOT NULL
);

CREATE TABLE public.review_events (
    id integer NOT NULL,
    project_id text NOT NULL,
    item_id integer,
    type text NOT NULL,
    actor text NOT NULL,
    role text NOT NULL,
    at text NOT NULL,
    wakes integer NOT NULL,
    details text NOT NULL
);

CREATE TABLE public.review_items (
    id integer NOT NULL,
    project_id text NOT NULL,
    type text NOT NULL,
    phase text NOT NULL,
    status text NOT NULL,
    urgency integer NOT NULL,
    version integer NOT NULL,
    submitted_by text NOT NULL,
    submitted_at text NOT NULL,
    updated_at text NOT NULL,
    claimed_by text,
    claim_expires_at text,
    title text NOT NULL,
    description text,
    metadata text NOT NULL
);

CREATE TABLE public.review_links (
    depends_on integer NOT NULL,
    item_id integer NOT NULL
);

CREATE TABLE public.review_projects (
    id text NOT NULL,
    name text NOT NULL,
    description text,
    status text NOT NULL,
    settings text NOT NULL,
    archive_reason text,
    created_at text NOT NULL,
    updated_at text NOT NULL,
    person_rules text DEFAULT '{"locked":false,"requirePerson":false}'::text NOT NULL
);

CREATE TABLE public.review_readings (
    item_id integer NOT NULL,
    actor text NOT NULL,
    version integer NOT NULL
);

CREATE TABLE public.review_reviews (
    id integer NOT NULL,
    item_id integer NOT NULL,
    version integer NOT NULL,
    reviewer_id text NOT NULL,
    verdict text NOT NULL,
    created_at text NOT NULL,
    summary text NOT NULL,
    role text DEFAULT 'reviewer'::text NOT NULL
);

CREATE TABLE public.review_search (
    id integer NOT NULL,
    terms tsvector NOT NULL
);

CREATE TABLE public.review_suggestions (
    id integer NOT NULL,
    review_id integer NOT NULL,
    item_id integer NOT NULL,
    status text NOT NULL,
    comment text,
    details text NOT NULL
);

CREATE TABLE public.review_versions (
    item_id integer NOT NULL,
    version integer NOT NULL,
    submitted_by text NOT NULL,
    submitted_at text NOT NULL,
    change_description text NOT NULL,
    content text NOT NULL
);

CREATE TABLE public.sluice_results (
    owner text NOT NULL,
    id text NOT NULL,
    kind text NOT NULL,
    format text NOT NULL,
    notes text,
    stored_at bigint NOT NULL,
    starts_at bigint NOT NULL,
    bytes integer NOT NULL,
    text text NOT NULL
);

CREATE TABLE public.sluice_schemas (
    name text NOT NULL,
    version integer NOT NULL
);

INSERT INTO public.review_blobs VALUES ('156d4ecaca9417e9978c1da865aa07e152263508', 'export function totalOfCart(prices: number[]) {
  return prices.reduce((a, b) => a + b, 0);
}
');
INSERT INTO public.review_blobs VALUES ('f0c7bf2a2a039b09c0e5b8b41fe5300f252f11ed', 'export function totalOfCart(prices: number[]) {
  return prices.reduce((a, b) => a + b, 0);
}
export const EMPTY = 0;
');

INSERT INTO public.review_changes VALUES (1, 1, 'staged', '0687058e6f42f97429d8bbde353b65d2c9f2b3ea', 'main', '9fabbd5533f3d24cac426cee16df625ff8a33b3eff9bd43ba74358d60c5735f8', '[{"path":"cart.ts","status":"modified","before":{"id":"156d4ecaca9417e9978c1da865aa07e152263508","mode":"100644"},"after":{"id":"f0c7bf2a2a039b09c0e5b8b41fe5300f252f11ed","mode":"100644"},"additions":1,"deletions":0,"length":227}]');

INSERT INTO public.review_counts VALUES ('shop', 'pending_review', 'code', 'development', 2, 0);
INSERT INTO public.review_counts VALUES ('', 'pending_review', 'code', 'development', 2, 0);
INSERT INTO public.review_counts VALUES ('shop', 'changes_requested', 'code', 'development', 2, 1);
INSERT INTO public.review_counts VALUES ('', 'changes_requested', 'code', 'development', 2, 1);
INSERT INTO public.review_counts VALUES ('shop', 'pending_review', 'doc', 'planning', 2, 1);
INSERT INTO public.review_counts VALUES ('', 'pending_review', 'doc', 'planning', 2, 1);

INSERT INTO public.review_events VALUES (1, 'shop', NULL, 'project', 'worker', 'worker', '2026-12-31T08:56:06.036Z', 1, '{"change":"Created","name":"Shop","settings":{"requireApproval":true,"autoAssignReviewer":false,"allowSelfReview":false,"notifyOnSubmit":true}}');
INSERT INTO public.review_events VALUES (2, 'shop', 1, 'submit', 'worker', 'worker', '2026-12-31T08:56:06.656Z', 1, '{"workType":"code","version":1,"contentPreview":"diff --git a/cart.ts b/cart.ts\nindex 156d4ec..f0c7bf2 100644\n--- a/cart.ts\n+++ b/cart.ts\n@@ -1,3 +1,4 @@\n export function totalOfCart(prices: number[]) {\n   return prices.reduce((a, b) => a + b, 0);\n }\n+export const EMPTY = 0;\n"}');
INSERT INTO public.review_events VALUES (3, 'shop', 1, 'review', 'reviewer', 'reviewer', '2026-12-31T08:56:07.200Z', 1, '{"reviewId":"review_001","version":1,"verdict":"request_changes","summary":"Totals drift by a cent.","suggestions":[{"title":"Round it","severity":"major","explanation":"Café prices have cents."}]}');
INSERT INTO public.review_events VALUES (4, 'shop', 1, 'comment', 'lead', 'person', '2026-12-31T08:56:07.653Z', 1, '{"reviewId":"review_002","version":1,"verdict":"comment","summary":"I agree.","suggestions":[]}');
INSERT INTO public.review_events VALUES (5, 'shop', NULL, 'project', 'lead', 'person', '2026-12-31T08:56:08.090Z', 1, '{"change":"Updated","personRules":{"locked":true}}');
INSERT INTO public.review_events VALUES (6, 'shop', 2, 'submit', 'worker', 'worker', '2026-12-31T08:56:08.591Z', 1, '{"workType":"doc","version":1,"contentPreview":"A refund takes two days."}');

INSERT INTO public.review_items VALUES (1, 'shop', 'code', 'development', 'changes_requested', 2, 1, 'worker', '2026-12-31T08:56:06.656Z', '2026-12-31T08:56:07.653Z', NULL, NULL, 'Name the empty cart', NULL, '{}');
INSERT INTO public.review_items VALUES (2, 'shop', 'doc', 'planning', 'pending_review', 2, 1, 'worker', '2026-12-31T08:56:08.591Z', '2026-12-31T08:56:08.591Z', NULL, NULL, 'Refunds', NULL, '{}');

INSERT INTO public.review_projects VALUES ('shop', 'Shop', NULL, 'active', '{"requireApproval":true,"autoAssignReviewer":false,"allowSelfReview":false,"notifyOnSubmit":true}', NULL, '2026-12-31T08:56:06.036Z', '2026-12-31T08:56:08.090Z', '{"locked":true,"requirePerson":false}');

INSERT INTO public.review_readings VALUES (1, 'person:lead', 1);

INSERT INTO public.review_reviews VALUES (1, 1, 1, 'reviewer', 'request_changes', '2026-12-31T08:56:07.200Z', 'Totals drift by a cent.', 'reviewer');
INSERT INTO public.review_reviews VALUES (2, 1, 1, 'lead', 'comment', '2026-12-31T08:56:07.653Z', 'I agree.', 'person');

INSERT INTO public.review_search VALUES (1, '''0'':11,12 ''1'':11,12 ''100644'':11 ''156d4ec'':11 ''3'':11 ''4'':11 ''a'':11,12,13,14,15 ''agre'':11 ''b'':11,12,13,14 ''by'':11 ''cafe'':11 ''cart'':1A,11,12,13,14,15 ''cent'':11,12 ''const'':11 ''diff'':11 ''drift'':11 ''empti'':1A,11 ''export'':11,12 ''f0c7bf2'':11 ''function'':11 ''git'':11 ''have'':11 ''i'':11 ''index'':11 ''it'':11 ''name'':1A ''number'':11 ''of'':11 ''price'':11,12,13 ''reduc'':11 ''return'':11 ''round'':11 ''the'':1A ''total'':11,12 ''totalofcart'':11 ''ts'':11,12,13,14 ''§73686f70'' ''°code'' ''¶cart'' ''¶empti'' ''¶name'' ''¶the''');
INSERT INTO public.review_search VALUES (2, '''a'':11 ''dai'':11 ''refund'':1A,11 ''take'':11 ''two'':11 ''§73686f70'' ''°doc'' ''¶refund''');

INSERT INTO public.review_suggestions VALUES (1, 1, 1, 'pending', NULL, '{"type":"bug","severity":"major","title":"Round it","explanation":"Café prices have cents.","location":{"file":"cart.ts","startLine":4}}');

INSERT INTO public.review_versions VALUES (1, 1, 'worker', '2026-12-31T08:56:06.656Z', 'Initial submission', 'diff --git a/cart.ts b/cart.ts
index 156d4ec..f0c7bf2 100644
--- a/cart.ts
+++ b/cart.ts
@@ -1,3 +1,4 @@
 export function totalOfCart(prices: number[]) {
   return prices.reduce((a, b) => a + b, 0);
 }
+export const EMPTY = 0;
');
INSERT INTO public.review_versions VALUES (2, 1, 'worker', '2026-12-31T08:56:08.591Z', 'Initial submission', 'A refund takes two days.');

INSERT INTO public.sluice_results VALUES ('', 'wznznf8sxktgmpbedw', 'text', 'auto', NULL, 1798707369125, 0, 199, '{"items":[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59]}');
INSERT INTO public.sluice_results VALUES ('', '6w8hdzftdevmsw63b6.twin', 'text', 'auto', '["181 more bytes: read_result {\"id\":\"wznznf8sxktgmpbedw\"}"]', 1798707369130, 199, 267, '{"items":[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59]}');
INSERT INTO public.sluice_results VALUES ('', '6w8hdzftdevmsw63b6', 'text', 'text', '["181 more bytes: read_result {\"id\":\"wznznf8sxktgmpbedw\"}"]', 1798707369133, 466, 1630, 'item 0 is in stock today
item 1 is in stock today
item 2 is in stock today
item 3 is in stock today
item 4 is in stock today
item 5 is in stock today
item 6 is in stock today
item 7 is in stock today
item 8 is in stock today
item 9 is in stock today
item 10 is in stock today
item 11 is in stock today
item 12 is in stock today
item 13 is in stock today
item 14 is in stock today
item 15 is in stock today
item 16 is in stock today
item 17 is in stock today
item 18 is in stock today
item 19 is in stock today
item 20 is in stock today
item 21 is in stock today
item 22 is in stock today
item 23 is in stock today
item 24 is in stock today
item 25 is in stock today
item 26 is in stock today
item 27 is in stock today
item 28 is in stock today
item 29 is in stock today
item 30 is in stock today
item 31 is in stock today
item 32 is in stock today
item 33 is in stock today
item 34 is in stock today
item 35 is in stock today
item 36 is in stock today
item 37 is in stock today
item 38 is in stock today
item 39 is in stock today
item 40 is in stock today
item 41 is in stock today
item 42 is in stock today
item 43 is in stock today
item 44 is in stock today
item 45 is in stock today
item 46 is in stock today
item 47 is in stock today
item 48 is in stock today
item 49 is in stock today
item 50 is in stock today
item 51 is in stock today
item 52 is in stock today
item 53 is in stock today
item 54 is in stock today
item 55 is in stock today
item 56 is in stock today
item 57 is in stock today
item 58 is in stock today
item 59 is in stock today');
INSERT INTO public.sluice_results VALUES ('', '85a8fdewtkprpggqhk', 'value', 'auto', '["A warning."]', 1798707369143, 2096, 2953, '[{"n":0,"id":9007199254740993,"name":"Café 0"},{"n":1,"id":9007199254740994,"name":"Café 1"},{"n":2,"id":9007199254740995,"name":"Café 2"},{"n":3,"id":9007199254740996,"name":"Café 3"},{"n":4,"id":9007199254740997,"name":"Café 4"},{"n":5,"id":9007199254740998,"name":"Café 5"},{"n":6,"id":9007199254740999,"name":"Café 6"},{"n":7,"id":9007199254741000,"name":"Café 7"},{"n":8,"id":9007199254741001,"name":"Café 8"},{"n":9,"id":9007199254741002,"name":"Café 9"},{"n":10,"id":9007199254741003,"name":"Café 10"},{"n":11,"id":9007199254741004,"name":"Café 11"},{"n":12,"id":9007199254741005,"name":"Café 12"},{"n":13,"id":9007199254741006,"name":"Café 13"},{"n":14,"id":9007199254741007,"name":"Café 14"},{"n":15,"id":9007199254741008,"name":"Café 15"},{"n":16,"id":9007199254741009,"name":"Café 16"},{"n":17,"id":9007199254741010,"name":"Café 17"},{"n":18,"id":9007199254741011,"name":"Café 18"},{"n":19,"id":9007199254741012,"name":"Café 19"},{"n":20,"id":9007199254741013,"name":"Café 20"},{"n":21,"id":9007199254741014,"name":"Café 21"},{"n":22,"id":9007199254741015,"name":"Café 22"},{"n":23,"id":9007199254741016,"name":"Café 23"},{"n":24,"id":9007199254741017,"name":"Café 24"},{"n":25,"id":9007199254741018,"name":"Café 25"},{"n":26,"id":9007199254741019,"name":"Café 26"},{"n":27,"id":9007199254741020,"name":"Café 27"},{"n":28,"id":9007199254741021,"name":"Café 28"},{"n":29,"id":9007199254741022,"name":"Café 29"},{"n":30,"id":9007199254741023,"name":"Café 30"},{"n":31,"id":9007199254741024,"name":"Café 31"},{"n":32,"id":9007199254741025,"name":"Café 32"},{"n":33,"id":9007199254741026,"name":"Café 33"},{"n":34,"id":9007199254741027,"name":"Café 34"},{"n":35,"id":9007199254741028,"name":"Café 35"},{"n":36,"id":9007199254741029,"name":"Café 36"},{"n":37,"id":9007199254741030,"name":"Café 37"},{"n":38,"id":9007199254741031,"name":"Café 38"},{"n":39,"id":9007199254741032,"name":"Café 39"},{"n":40,"id":9007199254741033,"name":"Café 40"},{"n":41,"id":9007199254741034,"name":"Café 41"},{"n":42,"id":9007199254741035,"name":"Café 42"},{"n":43,"id":9007199254741036,"name":"Café 43"},{"n":44,"id":9007199254741037,"name":"Café 44"},{"n":45,"id":9007199254741038,"name":"Café 45"},{"n":46,"id":9007199254741039,"name":"Café 46"},{"n":47,"id":9007199254741040,"name":"Café 47"},{"n":48,"id":9007199254741041,"name":"Café 48"},{"n":49,"id":9007199254741042,"name":"Café 49"},{"n":50,"id":9007199254741043,"name":"Café 50"},{"n":51,"id":9007199254741044,"name":"Café 51"},{"n":52,"id":9007199254741045,"name":"Café 52"},{"n":53,"id":9007199254741046,"name":"Café 53"},{"n":54,"id":9007199254741047,"name":"Café 54"},{"n":55,"id":9007199254741048,"name":"Café 55"},{"n":56,"id":9007199254741049,"name":"Café 56"},{"n":57,"id":9007199254741050,"name":"Café 57"},{"n":58,"id":9007199254741051,"name":"Café 58"},{"n":59,"id":9007199254741052,"name":"Café 59"}]');
INSERT INTO public.sluice_results VALUES ('', 'zmxuh5cepd29pecw36', 'text', 'text', NULL, 1798707369148, 5049, 847, 'line Café 0
line Café 1
line Café 2
line Café 3
line Café 4
line Café 5
line Café 6
line Café 7
line Café 8
line Café 9
line Café 10
line Café 11
line Café 12
line Café 13
line Café 14
line Café 15
line Café 16
line Café 17
line Café 18
line Café 19
line Café 20
line Café 21
line Café 22
line Café 23
line Café 24
line Café 25
line Café 26
line Café 27
line Café 28
line Café 29
line Café 30
line Café 31
line Café 32
line Café 33
line Café 34
line Café 35
line Café 36
line Café 37
line Café 38
line Café 39
line Café 40
line Café 41
line Café 42
line Café 43
line Café 44
line Café 45
line Café 46
line Café 47
line Café 48
line Café 49
line Café 50
line Café 51
line Café 52
line Café 53
line Café 54
line Café 55
line Café 56
line Café 57
line Café 58
line Café 59');
INSERT INTO public.sluice_results VALUES ('', 'amuit5akgz8ucstxpz', 'text', 'auto', NULL, 1798707369153, 5896, 2391, '[{"n": 0, "price": 1.10, "k": "0"},{"n": 1, "price": 1.10, "k": "7919"},{"n": 2, "price": 1.10, "k": "15838"},{"n": 3, "price": 1.10, "k": "23757"},{"n": 4, "price": 1.10, "k": "31676"},{"n": 5, "price": 1.10, "k": "39595"},{"n": 6, "price": 1.10, "k": "47514"},{"n": 7, "price": 1.10, "k": "55433"},{"n": 8, "price": 1.10, "k": "63352"},{"n": 9, "price": 1.10, "k": "71271"},{"n": 10, "price": 1.10, "k": "79190"},{"n": 11, "price": 1.10, "k": "87109"},{"n": 12, "price": 1.10, "k": "95028"},{"n": 13, "price": 1.10, "k": "102947"},{"n": 14, "price": 1.10, "k": "110866"},{"n": 15, "price": 1.10, "k": "118785"},{"n": 16, "price": 1.10, "k": "126704"},{"n": 17, "price": 1.10, "k": "134623"},{"n": 18, "price": 1.10, "k": "142542"},{"n": 19, "price": 1.10, "k": "150461"},{"n": 20, "price": 1.10, "k": "158380"},{"n": 21, "price": 1.10, "k": "166299"},{"n": 22, "price": 1.10, "k": "174218"},{"n": 23, "price": 1.10, "k": "182137"},{"n": 24, "price": 1.10, "k": "190056"},{"n": 25, "price": 1.10, "k": "197975"},{"n": 26, "price": 1.10, "k": "205894"},{"n": 27, "price": 1.10, "k": "213813"},{"n": 28, "price": 1.10, "k": "221732"},{"n": 29, "price": 1.10, "k": "229651"},{"n": 30, "price": 1.10, "k": "237570"},{"n": 31, "price": 1.10, "k": "245489"},{"n": 32, "price": 1.10, "k": "253408"},{"n": 33, "price": 1.10, "k": "261327"},{"n": 34, "price": 1.10, "k": "269246"},{"n": 35, "price": 1.10, "k": "277165"},{"n": 36, "price": 1.10, "k": "285084"},{"n": 37, "price": 1.10, "k": "293003"},{"n": 38, "price": 1.10, "k": "300922"},{"n": 39, "price": 1.10, "k": "308841"},{"n": 40, "price": 1.10, "k": "316760"},{"n": 41, "price": 1.10, "k": "324679"},{"n": 42, "price": 1.10, "k": "332598"},{"n": 43, "price": 1.10, "k": "340517"},{"n": 44, "price": 1.10, "k": "348436"},{"n": 45, "price": 1.10, "k": "356355"},{"n": 46, "price": 1.10, "k": "364274"},{"n": 47, "price": 1.10, "k": "372193"},{"n": 48, "price": 1.10, "k": "380112"},{"n": 49, "price": 1.10, "k": "388031"},{"n": 50, "price": 1.10, "k": "395950"},{"n": 51, "price": 1.10, "k": "403869"},{"n": 52, "price": 1.10, "k": "411788"},{"n": 53, "price": 1.10, "k": "419707"},{"n": 54, "price": 1.10, "k": "427626"},{"n": 55, "price": 1.10, "k": "435545"},{"n": 56, "price": 1.10, "k": "443464"},{"n": 57, "price": 1.10, "k": "451383"},{"n": 58, "price": 1.10, "k": "459302"},{"n": 59, "price": 1.10, "k": "467221"}]');
INSERT INTO public.sluice_results VALUES ('', '6xerb98iq444b9bxxb', 'partial', 'json', NULL, 1798707369157, 8287, 572, '{"tool":"list","rows":[{"n":0},{"n":1},{"n":2},{"n":3},{"n":4},{"n":5},{"n":6},{"n":7},{"n":8},{"n":9},{"n":10},{"n":11},{"n":12},{"n":13},{"n":14},{"n":15},{"n":16},{"n":17},{"n":18},{"n":19},{"n":20},{"n":21},{"n":22},{"n":23},{"n":24},{"n":25},{"n":26},{"n":27},{"n":28},{"n":29},{"n":30},{"n":31},{"n":32},{"n":33},{"n":34},{"n":35},{"n":36},{"n":37},{"n":38},{"n":39},{"n":40},{"n":41},{"n":42},{"n":43},{"n":44},{"n":45},{"n":46},{"n":47},{"n":48},{"n":49},{"n":50},{"n":51},{"n":52},{"n":53},{"n":54},{"n":55},{"n":56},{"n":57},{"n":58},{"n":59}]}');

INSERT INTO public.sluice_schemas VALUES ('review', 2);
INSERT INTO public.sluice_schemas VALUES ('results', 1);

ALTER TABLE ONLY public.review_blobs
    ADD CONSTRAINT review_blobs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.review_changes
    ADD CONSTRAINT review_changes_pkey PRIMARY KEY (item_id, version);

ALTER TABLE ONLY public.review_counts
    ADD CONSTRAINT review_counts_pkey PRIMARY KEY (project_id, status, type, phase, urgency);

ALTER TABLE ONLY public.review_events
    ADD CONSTRAINT review_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.review_items
    ADD CONSTRAINT review_items_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.review_links
    ADD CONSTRAINT review_links_pkey PRIMARY KEY (depends_on, item_id);

ALTER TABLE ONLY public.review_projects
    ADD CONSTRAINT review_projects_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.review_readings
    ADD CONSTRAINT review_readings_pkey PRIMARY KEY (item_id, actor);

ALTER TABLE ONLY public.review_reviews
    ADD CONSTRAINT review_reviews_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.review_search
    ADD CONSTRAINT review_search_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.review_suggestions
    ADD CONSTRAINT review_suggestions_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.review_versions
    ADD CONSTRAINT review_versions_pkey PRIMARY KEY (item_id, version);

ALTER TABLE ONLY public.sluice_results
    ADD CONSTRAINT sluice_results_pkey PRIMARY KEY (owner, id);

ALTER TABLE ONLY public.sluice_results
    ADD CONSTRAINT sluice_results_starts_at_key UNIQUE (starts_at);

ALTER TABLE ONLY public.sluice_schemas
    ADD CONSTRAINT sluice_schemas_pkey PRIMARY KEY (name);

CREATE INDEX review_changes_by_fingerprint ON public.review_changes USING btree (fingerprint);

CREATE INDEX review_claims ON public.review_items USING btree (claim_expires_at) WHERE (claim_expires_at IS NOT NULL);

CREATE INDEX review_events_by_item ON public.review_events USING btree (item_id, id);

CREATE INDEX review_events_by_project ON public.review_events USING btree (project_id, id);

CREATE INDEX review_items_by_both ON public.review_items USING btree (project_id, status, id);

CREATE INDEX review_items_by_project ON public.review_items USING btree (project_id, id);

CREATE INDEX review_items_by_status ON public.review_items USING btree (status, id);

CREATE INDEX review_items_by_type ON public.review_items USING btree (type, id);

CREATE INDEX review_project_queue ON public.review_items USING btree (project_id, status, urgency, submitted_at, id);

CREATE INDEX review_questions ON public.review_events USING btree (id) WHERE ((type = 'response'::text) AND (details ~~ '%"action":"need_discussion"%'::text));

CREATE INDEX review_queue ON public.review_items USING btree (status, urgency, submitted_at, id);

CREATE INDEX review_reviews_by_item ON public.review_reviews USING btree (item_id, id);

CREATE INDEX review_search_by_term ON public.review_search USING gin (terms);

CREATE INDEX review_suggestions_by_item ON public.review_suggestions USING btree (item_id, id);

CREATE INDEX sluice_results_by_age ON public.sluice_results USING btree (stored_at);

ALTER TABLE ONLY public.review_changes
    ADD CONSTRAINT review_changes_item_id_version_fkey FOREIGN KEY (item_id, version) REFERENCES public.review_versions(item_id, version);

ALTER TABLE ONLY public.review_events
    ADD CONSTRAINT review_events_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);

ALTER TABLE ONLY public.review_events
    ADD CONSTRAINT review_events_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.review_projects(id);

ALTER TABLE ONLY public.review_items
    ADD CONSTRAINT review_items_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.review_projects(id);

ALTER TABLE ONLY public.review_links
    ADD CONSTRAINT review_links_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);

ALTER TABLE ONLY public.review_readings
    ADD CONSTRAINT review_readings_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);

ALTER TABLE ONLY public.review_reviews
    ADD CONSTRAINT review_reviews_item_id_version_fkey FOREIGN KEY (item_id, version) REFERENCES public.review_versions(item_id, version);

ALTER TABLE ONLY public.review_suggestions
    ADD CONSTRAINT review_suggestions_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);

ALTER TABLE ONLY public.review_suggestions
    ADD CONSTRAINT review_suggestions_review_id_fkey FOREIGN KEY (review_id) REFERENCES public.review_reviews(id);

ALTER TABLE ONLY public.review_versions
    ADD CONSTRAINT review_versions_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);

