--
-- PostgreSQL database dump
--

\restrict iZLctxMkdThiKdAXJtav95jAdv3hCyfwHqOI7WpvUDh4qES5USoeVJuevN6LbNy

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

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

--
-- Name: review_counts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.review_counts (
    project_id text NOT NULL,
    status text NOT NULL,
    type text NOT NULL,
    phase text NOT NULL,
    urgency integer NOT NULL,
    items integer NOT NULL
);


--
-- Name: review_events; Type: TABLE; Schema: public; Owner: -
--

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


--
-- Name: review_items; Type: TABLE; Schema: public; Owner: -
--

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


--
-- Name: review_links; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.review_links (
    depends_on integer NOT NULL,
    item_id integer NOT NULL
);


--
-- Name: review_projects; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.review_projects (
    id text NOT NULL,
    name text NOT NULL,
    description text,
    status text NOT NULL,
    settings text NOT NULL,
    archive_reason text,
    created_at text NOT NULL,
    updated_at text NOT NULL
);


--
-- Name: review_readings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.review_readings (
    item_id integer NOT NULL,
    actor text NOT NULL,
    version integer NOT NULL
);


--
-- Name: review_reviews; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.review_reviews (
    id integer NOT NULL,
    item_id integer NOT NULL,
    version integer NOT NULL,
    reviewer_id text NOT NULL,
    verdict text NOT NULL,
    created_at text NOT NULL,
    summary text NOT NULL
);


--
-- Name: review_search; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.review_search (
    id integer NOT NULL,
    terms tsvector NOT NULL
);


--
-- Name: review_suggestions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.review_suggestions (
    id integer NOT NULL,
    review_id integer NOT NULL,
    item_id integer NOT NULL,
    status text NOT NULL,
    comment text,
    details text NOT NULL
);


--
-- Name: review_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.review_versions (
    item_id integer NOT NULL,
    version integer NOT NULL,
    submitted_by text NOT NULL,
    submitted_at text NOT NULL,
    change_description text NOT NULL,
    content text NOT NULL
);


--
-- Name: sluice_results; Type: TABLE; Schema: public; Owner: -
--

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


--
-- Name: sluice_schemas; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sluice_schemas (
    name text NOT NULL,
    version integer NOT NULL
);


--
-- Data for Name: review_counts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.review_counts VALUES ('shop', 'changes_requested', 'code', 'development', 1, 0);
INSERT INTO public.review_counts VALUES ('', 'changes_requested', 'code', 'development', 1, 0);
INSERT INTO public.review_counts VALUES ('shop', 'pending_review', 'code', 'development', 1, 0);
INSERT INTO public.review_counts VALUES ('', 'pending_review', 'code', 'development', 1, 0);
INSERT INTO public.review_counts VALUES ('shop', 'approved', 'code', 'development', 1, 0);
INSERT INTO public.review_counts VALUES ('', 'approved', 'code', 'development', 1, 0);
INSERT INTO public.review_counts VALUES ('shop', 'merged', 'code', 'development', 1, 1);
INSERT INTO public.review_counts VALUES ('', 'merged', 'code', 'development', 1, 1);
INSERT INTO public.review_counts VALUES ('shop', 'pending_review', 'code', 'testing', 2, 0);
INSERT INTO public.review_counts VALUES ('', 'pending_review', 'code', 'testing', 2, 0);
INSERT INTO public.review_counts VALUES ('shop', 'in_review', 'code', 'testing', 2, 1);
INSERT INTO public.review_counts VALUES ('', 'in_review', 'code', 'testing', 2, 1);


--
-- Data for Name: review_events; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.review_events VALUES (1, 'shop', NULL, 'project', 'worker', 'worker', '2026-12-25T16:42:30.576Z', 1, '{"change":"Created","name":"Shop","settings":{"requireApproval":true,"autoAssignReviewer":false,"allowSelfReview":false,"notifyOnSubmit":true}}');
INSERT INTO public.review_events VALUES (2, 'shop', 1, 'submit', 'worker', 'worker', '2026-12-25T16:42:31.543Z', 1, '{"workType":"code","version":1,"contentPreview":"total = sum(lines)\n"}');
INSERT INTO public.review_events VALUES (3, 'shop', 1, 'review', 'reviewer', 'reviewer', '2026-12-25T16:42:32.825Z', 1, '{"reviewId":"review_001","version":1,"verdict":"request_changes","summary":"Totals drift","suggestions":[{"title":"Use cents","severity":"major","explanation":"Floats lose a cent → wrong totals"}]}');
INSERT INTO public.review_events VALUES (4, 'shop', 1, 'response', 'worker', 'worker', '2026-12-25T16:42:35.179Z', 1, '{"reviewId":"review_001","action":"acknowledged","response":"Agreed"}');
INSERT INTO public.review_events VALUES (5, 'shop', 1, 'update', 'worker', 'worker', '2026-12-25T16:42:35.962Z', 1, '{"version":2,"changeDescription":"Count cents","resolvedSuggestions":["sug_001"]}');
INSERT INTO public.review_events VALUES (6, 'shop', 1, 'approve', 'reviewer', 'reviewer', '2026-12-25T16:42:37.874Z', 1, '{"reviewId":"review_002","version":2,"verdict":"approve","summary":"Right now","suggestions":[]}');
INSERT INTO public.review_events VALUES (7, 'shop', 1, 'merge', 'worker', 'worker', '2026-12-25T16:42:38.693Z', 1, '{"version":2}');
INSERT INTO public.review_events VALUES (8, 'shop', 2, 'submit', 'worker', 'worker', '2026-12-25T16:42:39.718Z', 1, '{"workType":"code","version":1,"contentPreview":"assert refund(5) == -5\n"}');
INSERT INTO public.review_events VALUES (9, 'shop', 2, 'claim', 'reviewer', 'reviewer', '2026-12-25T16:42:40.923Z', 1, '{"version":1,"expiresAt":"2026-12-25T17:12:40.923Z","assigned":false}');


--
-- Data for Name: review_items; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.review_items VALUES (1, 'shop', 'code', 'development', 'merged', 1, 2, 'worker', '2026-12-25T16:42:35.962Z', '2026-12-25T16:42:38.693Z', NULL, NULL, 'Round totals', NULL, '{"filename":"total.py","tags":["money"],"priority":"high"}');
INSERT INTO public.review_items VALUES (2, 'shop', 'code', 'testing', 'in_review', 2, 1, 'worker', '2026-12-25T16:42:39.718Z', '2026-12-25T16:42:40.923Z', 'reviewer', '2026-12-25T17:12:40.923Z', 'Refund test', NULL, '{}');


--
-- Data for Name: review_links; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: review_projects; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.review_projects VALUES ('shop', 'Shop', 'Café orders', 'active', '{"requireApproval":true,"autoAssignReviewer":false,"allowSelfReview":false,"notifyOnSubmit":true}', NULL, '2026-12-25T16:42:30.576Z', '2026-12-25T16:42:30.576Z');


--
-- Data for Name: review_readings; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.review_readings VALUES (1, 'worker', 2);
INSERT INTO public.review_readings VALUES (1, 'reviewer', 2);
INSERT INTO public.review_readings VALUES (2, 'reviewer', 1);


--
-- Data for Name: review_reviews; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.review_reviews VALUES (1, 1, 1, 'reviewer', 'request_changes', '2026-12-25T16:42:32.825Z', 'Totals drift');
INSERT INTO public.review_reviews VALUES (2, 1, 2, 'reviewer', 'approve', '2026-12-25T16:42:37.874Z', 'Right now');


--
-- Data for Name: review_search; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.review_search VALUES (1, '''1'':11 ''cent'':11 ''monei'':6B ''py'':6B ''round'':1A ''sum'':11 ''total'':1A,6B,11 ''§73686f70'' ''°code'' ''¶round'' ''¶total''');
INSERT INTO public.review_search VALUES (2, '''5'':11,12 ''assert'':11 ''refund'':1A,11 ''test'':1A ''§73686f70'' ''°code'' ''¶refund'' ''¶test''');


--
-- Data for Name: review_suggestions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.review_suggestions VALUES (1, 1, 1, 'accepted', NULL, '{"type":"bug","severity":"major","title":"Use cents","explanation":"Floats lose a cent → wrong totals","location":{"startLine":1,"endLine":1}}');


--
-- Data for Name: review_versions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.review_versions VALUES (1, 1, 'worker', '2026-12-25T16:42:31.543Z', 'Initial submission', 'total = sum(lines)
');
INSERT INTO public.review_versions VALUES (1, 2, 'worker', '2026-12-25T16:42:35.962Z', 'Count cents', 'total = sum(cents) // 1
');
INSERT INTO public.review_versions VALUES (2, 1, 'worker', '2026-12-25T16:42:39.718Z', 'Initial submission', 'assert refund(5) == -5
');


--
-- Data for Name: sluice_results; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.sluice_results VALUES ('', 'nyy9nmzv5a4m3wtexj', 'value', 'auto', '["A warning."]', 1798216961937, 0, 2953, '[{"n":0,"id":9007199254740993,"name":"Café 0"},{"n":1,"id":9007199254740994,"name":"Café 1"},{"n":2,"id":9007199254740995,"name":"Café 2"},{"n":3,"id":9007199254740996,"name":"Café 3"},{"n":4,"id":9007199254740997,"name":"Café 4"},{"n":5,"id":9007199254740998,"name":"Café 5"},{"n":6,"id":9007199254740999,"name":"Café 6"},{"n":7,"id":9007199254741000,"name":"Café 7"},{"n":8,"id":9007199254741001,"name":"Café 8"},{"n":9,"id":9007199254741002,"name":"Café 9"},{"n":10,"id":9007199254741003,"name":"Café 10"},{"n":11,"id":9007199254741004,"name":"Café 11"},{"n":12,"id":9007199254741005,"name":"Café 12"},{"n":13,"id":9007199254741006,"name":"Café 13"},{"n":14,"id":9007199254741007,"name":"Café 14"},{"n":15,"id":9007199254741008,"name":"Café 15"},{"n":16,"id":9007199254741009,"name":"Café 16"},{"n":17,"id":9007199254741010,"name":"Café 17"},{"n":18,"id":9007199254741011,"name":"Café 18"},{"n":19,"id":9007199254741012,"name":"Café 19"},{"n":20,"id":9007199254741013,"name":"Café 20"},{"n":21,"id":9007199254741014,"name":"Café 21"},{"n":22,"id":9007199254741015,"name":"Café 22"},{"n":23,"id":9007199254741016,"name":"Café 23"},{"n":24,"id":9007199254741017,"name":"Café 24"},{"n":25,"id":9007199254741018,"name":"Café 25"},{"n":26,"id":9007199254741019,"name":"Café 26"},{"n":27,"id":9007199254741020,"name":"Café 27"},{"n":28,"id":9007199254741021,"name":"Café 28"},{"n":29,"id":9007199254741022,"name":"Café 29"},{"n":30,"id":9007199254741023,"name":"Café 30"},{"n":31,"id":9007199254741024,"name":"Café 31"},{"n":32,"id":9007199254741025,"name":"Café 32"},{"n":33,"id":9007199254741026,"name":"Café 33"},{"n":34,"id":9007199254741027,"name":"Café 34"},{"n":35,"id":9007199254741028,"name":"Café 35"},{"n":36,"id":9007199254741029,"name":"Café 36"},{"n":37,"id":9007199254741030,"name":"Café 37"},{"n":38,"id":9007199254741031,"name":"Café 38"},{"n":39,"id":9007199254741032,"name":"Café 39"},{"n":40,"id":9007199254741033,"name":"Café 40"},{"n":41,"id":9007199254741034,"name":"Café 41"},{"n":42,"id":9007199254741035,"name":"Café 42"},{"n":43,"id":9007199254741036,"name":"Café 43"},{"n":44,"id":9007199254741037,"name":"Café 44"},{"n":45,"id":9007199254741038,"name":"Café 45"},{"n":46,"id":9007199254741039,"name":"Café 46"},{"n":47,"id":9007199254741040,"name":"Café 47"},{"n":48,"id":9007199254741041,"name":"Café 48"},{"n":49,"id":9007199254741042,"name":"Café 49"},{"n":50,"id":9007199254741043,"name":"Café 50"},{"n":51,"id":9007199254741044,"name":"Café 51"},{"n":52,"id":9007199254741045,"name":"Café 52"},{"n":53,"id":9007199254741046,"name":"Café 53"},{"n":54,"id":9007199254741047,"name":"Café 54"},{"n":55,"id":9007199254741048,"name":"Café 55"},{"n":56,"id":9007199254741049,"name":"Café 56"},{"n":57,"id":9007199254741050,"name":"Café 57"},{"n":58,"id":9007199254741051,"name":"Café 58"},{"n":59,"id":9007199254741052,"name":"Café 59"}]');
INSERT INTO public.sluice_results VALUES ('', 'rnkiady57wbbr55qkd', 'text', 'text', NULL, 1798216961946, 2953, 847, 'line Café 0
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
INSERT INTO public.sluice_results VALUES ('', 'pnttv9kmgiqv4nhy24', 'text', 'auto', NULL, 1798216961958, 3800, 2050, '[
 {
  "n": 0,
  "price": 1.10
 },
 {
  "n": 1,
  "price": 1.10
 },
 {
  "n": 2,
  "price": 1.10
 },
 {
  "n": 3,
  "price": 1.10
 },
 {
  "n": 4,
  "price": 1.10
 },
 {
  "n": 5,
  "price": 1.10
 },
 {
  "n": 6,
  "price": 1.10
 },
 {
  "n": 7,
  "price": 1.10
 },
 {
  "n": 8,
  "price": 1.10
 },
 {
  "n": 9,
  "price": 1.10
 },
 {
  "n": 10,
  "price": 1.10
 },
 {
  "n": 11,
  "price": 1.10
 },
 {
  "n": 12,
  "price": 1.10
 },
 {
  "n": 13,
  "price": 1.10
 },
 {
  "n": 14,
  "price": 1.10
 },
 {
  "n": 15,
  "price": 1.10
 },
 {
  "n": 16,
  "price": 1.10
 },
 {
  "n": 17,
  "price": 1.10
 },
 {
  "n": 18,
  "price": 1.10
 },
 {
  "n": 19,
  "price": 1.10
 },
 {
  "n": 20,
  "price": 1.10
 },
 {
  "n": 21,
  "price": 1.10
 },
 {
  "n": 22,
  "price": 1.10
 },
 {
  "n": 23,
  "price": 1.10
 },
 {
  "n": 24,
  "price": 1.10
 },
 {
  "n": 25,
  "price": 1.10
 },
 {
  "n": 26,
  "price": 1.10
 },
 {
  "n": 27,
  "price": 1.10
 },
 {
  "n": 28,
  "price": 1.10
 },
 {
  "n": 29,
  "price": 1.10
 },
 {
  "n": 30,
  "price": 1.10
 },
 {
  "n": 31,
  "price": 1.10
 },
 {
  "n": 32,
  "price": 1.10
 },
 {
  "n": 33,
  "price": 1.10
 },
 {
  "n": 34,
  "price": 1.10
 },
 {
  "n": 35,
  "price": 1.10
 },
 {
  "n": 36,
  "price": 1.10
 },
 {
  "n": 37,
  "price": 1.10
 },
 {
  "n": 38,
  "price": 1.10
 },
 {
  "n": 39,
  "price": 1.10
 },
 {
  "n": 40,
  "price": 1.10
 },
 {
  "n": 41,
  "price": 1.10
 },
 {
  "n": 42,
  "price": 1.10
 },
 {
  "n": 43,
  "price": 1.10
 },
 {
  "n": 44,
  "price": 1.10
 },
 {
  "n": 45,
  "price": 1.10
 },
 {
  "n": 46,
  "price": 1.10
 },
 {
  "n": 47,
  "price": 1.10
 },
 {
  "n": 48,
  "price": 1.10
 },
 {
  "n": 49,
  "price": 1.10
 },
 {
  "n": 50,
  "price": 1.10
 },
 {
  "n": 51,
  "price": 1.10
 },
 {
  "n": 52,
  "price": 1.10
 },
 {
  "n": 53,
  "price": 1.10
 },
 {
  "n": 54,
  "price": 1.10
 },
 {
  "n": 55,
  "price": 1.10
 },
 {
  "n": 56,
  "price": 1.10
 },
 {
  "n": 57,
  "price": 1.10
 },
 {
  "n": 58,
  "price": 1.10
 },
 {
  "n": 59,
  "price": 1.10
 }
]');
INSERT INTO public.sluice_results VALUES ('', 'w59xxuphim35m754g6', 'partial', 'auto', NULL, 1798216961975, 5850, 572, '{"tool":"list","rows":[{"n":0},{"n":1},{"n":2},{"n":3},{"n":4},{"n":5},{"n":6},{"n":7},{"n":8},{"n":9},{"n":10},{"n":11},{"n":12},{"n":13},{"n":14},{"n":15},{"n":16},{"n":17},{"n":18},{"n":19},{"n":20},{"n":21},{"n":22},{"n":23},{"n":24},{"n":25},{"n":26},{"n":27},{"n":28},{"n":29},{"n":30},{"n":31},{"n":32},{"n":33},{"n":34},{"n":35},{"n":36},{"n":37},{"n":38},{"n":39},{"n":40},{"n":41},{"n":42},{"n":43},{"n":44},{"n":45},{"n":46},{"n":47},{"n":48},{"n":49},{"n":50},{"n":51},{"n":52},{"n":53},{"n":54},{"n":55},{"n":56},{"n":57},{"n":58},{"n":59}]}');


--
-- Data for Name: sluice_schemas; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.sluice_schemas VALUES ('review', 1);
INSERT INTO public.sluice_schemas VALUES ('results', 1);


--
-- Name: review_counts review_counts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_counts
    ADD CONSTRAINT review_counts_pkey PRIMARY KEY (project_id, status, type, phase, urgency);


--
-- Name: review_events review_events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_events
    ADD CONSTRAINT review_events_pkey PRIMARY KEY (id);


--
-- Name: review_items review_items_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_items
    ADD CONSTRAINT review_items_pkey PRIMARY KEY (id);


--
-- Name: review_links review_links_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_links
    ADD CONSTRAINT review_links_pkey PRIMARY KEY (depends_on, item_id);


--
-- Name: review_projects review_projects_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_projects
    ADD CONSTRAINT review_projects_pkey PRIMARY KEY (id);


--
-- Name: review_readings review_readings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_readings
    ADD CONSTRAINT review_readings_pkey PRIMARY KEY (item_id, actor);


--
-- Name: review_reviews review_reviews_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_reviews
    ADD CONSTRAINT review_reviews_pkey PRIMARY KEY (id);


--
-- Name: review_search review_search_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_search
    ADD CONSTRAINT review_search_pkey PRIMARY KEY (id);


--
-- Name: review_suggestions review_suggestions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_suggestions
    ADD CONSTRAINT review_suggestions_pkey PRIMARY KEY (id);


--
-- Name: review_versions review_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_versions
    ADD CONSTRAINT review_versions_pkey PRIMARY KEY (item_id, version);


--
-- Name: sluice_results sluice_results_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sluice_results
    ADD CONSTRAINT sluice_results_pkey PRIMARY KEY (owner, id);


--
-- Name: sluice_results sluice_results_starts_at_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sluice_results
    ADD CONSTRAINT sluice_results_starts_at_key UNIQUE (starts_at);


--
-- Name: sluice_schemas sluice_schemas_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sluice_schemas
    ADD CONSTRAINT sluice_schemas_pkey PRIMARY KEY (name);


--
-- Name: review_claims; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_claims ON public.review_items USING btree (claim_expires_at) WHERE (claim_expires_at IS NOT NULL);


--
-- Name: review_events_by_item; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_events_by_item ON public.review_events USING btree (item_id, id);


--
-- Name: review_events_by_project; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_events_by_project ON public.review_events USING btree (project_id, id);


--
-- Name: review_items_by_both; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_items_by_both ON public.review_items USING btree (project_id, status, id);


--
-- Name: review_items_by_project; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_items_by_project ON public.review_items USING btree (project_id, id);


--
-- Name: review_items_by_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_items_by_status ON public.review_items USING btree (status, id);


--
-- Name: review_items_by_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_items_by_type ON public.review_items USING btree (type, id);


--
-- Name: review_project_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_project_queue ON public.review_items USING btree (project_id, status, urgency, submitted_at, id);


--
-- Name: review_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_queue ON public.review_items USING btree (status, urgency, submitted_at, id);


--
-- Name: review_reviews_by_item; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_reviews_by_item ON public.review_reviews USING btree (item_id, id);


--
-- Name: review_search_by_term; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_search_by_term ON public.review_search USING gin (terms);


--
-- Name: review_suggestions_by_item; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX review_suggestions_by_item ON public.review_suggestions USING btree (item_id, id);


--
-- Name: sluice_results_by_age; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sluice_results_by_age ON public.sluice_results USING btree (stored_at);


--
-- Name: review_events review_events_item_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_events
    ADD CONSTRAINT review_events_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);


--
-- Name: review_events review_events_project_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_events
    ADD CONSTRAINT review_events_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.review_projects(id);


--
-- Name: review_items review_items_project_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_items
    ADD CONSTRAINT review_items_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.review_projects(id);


--
-- Name: review_links review_links_item_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_links
    ADD CONSTRAINT review_links_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);


--
-- Name: review_readings review_readings_item_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_readings
    ADD CONSTRAINT review_readings_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);


--
-- Name: review_reviews review_reviews_item_id_version_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_reviews
    ADD CONSTRAINT review_reviews_item_id_version_fkey FOREIGN KEY (item_id, version) REFERENCES public.review_versions(item_id, version);


--
-- Name: review_suggestions review_suggestions_item_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_suggestions
    ADD CONSTRAINT review_suggestions_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);


--
-- Name: review_suggestions review_suggestions_review_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_suggestions
    ADD CONSTRAINT review_suggestions_review_id_fkey FOREIGN KEY (review_id) REFERENCES public.review_reviews(id);


--
-- Name: review_versions review_versions_item_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.review_versions
    ADD CONSTRAINT review_versions_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.review_items(id);


--
-- PostgreSQL database dump complete
--

\unrestrict iZLctxMkdThiKdAXJtav95jAdv3hCyfwHqOI7WpvUDh4qES5USoeVJuevN6LbNy

