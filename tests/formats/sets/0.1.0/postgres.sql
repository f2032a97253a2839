--
-- PostgreSQL database dump
--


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
-- Name: accounts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.accounts (
    account_id text NOT NULL,
    name text NOT NULL,
    hook_id text NOT NULL,
    created_at double precision NOT NULL,
    revision bigint NOT NULL,
    stored_bytes bigint NOT NULL,
    dismissed_through bigint NOT NULL
);


--
-- Name: alembic_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: alert_targets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alert_targets (
    account_id text NOT NULL,
    slot text NOT NULL,
    device_id text,
    kind text NOT NULL,
    host text NOT NULL,
    url text,
    browser_keys text,
    relay_url text NOT NULL,
    app_url text,
    last_status integer,
    last_reason text,
    last_at double precision
);


--
-- Name: channel_subscribers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.channel_subscribers (
    channel_id text NOT NULL,
    account_id text NOT NULL
);


--
-- Name: channels; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.channels (
    channel_id text NOT NULL,
    account_id text NOT NULL,
    name text NOT NULL,
    description text,
    created_at double precision NOT NULL
);


--
-- Name: desks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.desks (
    uid text NOT NULL,
    account_id text NOT NULL,
    username text NOT NULL,
    login_digest text NOT NULL
);


--
-- Name: devices; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.devices (
    account_id text NOT NULL,
    device_id text NOT NULL,
    profile text NOT NULL,
    created_at double precision NOT NULL,
    seen_at double precision NOT NULL,
    reported_at double precision,
    online_until double precision,
    connection_id text
);


--
-- Name: file_usage; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.file_usage (
    account_id text NOT NULL,
    charged bigint NOT NULL
);


--
-- Name: files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.files (
    file_key text NOT NULL,
    account_id text NOT NULL,
    content_type text NOT NULL,
    size bigint NOT NULL,
    complete boolean NOT NULL,
    expires_at double precision
);


--
-- Name: invites; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.invites (
    invite_id text NOT NULL,
    account_id text NOT NULL,
    key_id text NOT NULL,
    ticket_hash text NOT NULL,
    offer text NOT NULL,
    expires_at double precision NOT NULL,
    claim text,
    claim_digest text
);


--
-- Name: keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.keys (
    key_id text NOT NULL,
    account_id text NOT NULL,
    digest text NOT NULL,
    holder text NOT NULL,
    scopes text NOT NULL,
    device_id text,
    desk_id text,
    created_at double precision NOT NULL,
    expires_at double precision,
    revoked_at double precision
);


--
-- Name: pushes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pushes (
    push_id text NOT NULL,
    account_id text NOT NULL,
    "position" bigint NOT NULL,
    revision bigint NOT NULL,
    type text NOT NULL,
    sender text NOT NULL,
    target text,
    size bigint NOT NULL,
    is_question boolean NOT NULL,
    dismissed boolean NOT NULL,
    receipt text,
    content text NOT NULL
);


--
-- Name: questions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.questions (
    event_id text NOT NULL,
    account_id text NOT NULL,
    push_id text NOT NULL,
    terms text NOT NULL,
    expires_at double precision NOT NULL,
    idempotency_key text,
    request_digest text NOT NULL,
    status text NOT NULL,
    ended_by text,
    withdrawn text,
    accepted boolean,
    alert text,
    response text
);


--
-- Name: room_cards; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.room_cards (
    id text NOT NULL,
    cid text NOT NULL,
    "position" bigint NOT NULL,
    ended boolean NOT NULL,
    title text NOT NULL,
    state text NOT NULL,
    owner text,
    window_id text,
    progress text,
    subtasks text NOT NULL,
    created_by text NOT NULL,
    updated_at double precision NOT NULL
);


--
-- Name: room_members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.room_members (
    cid text NOT NULL,
    uid text NOT NULL,
    username text NOT NULL,
    read_position bigint NOT NULL
);


--
-- Name: room_messages; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.room_messages (
    cid text NOT NULL,
    "position" bigint NOT NULL,
    message_id text NOT NULL,
    sender_uid text NOT NULL,
    sender text NOT NULL,
    window_id text,
    body text NOT NULL,
    reply_to text,
    attachment text,
    deleted boolean NOT NULL,
    created_at double precision NOT NULL
);


--
-- Name: room_uploads; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.room_uploads (
    upload_id text NOT NULL,
    account_id text NOT NULL,
    cid text NOT NULL,
    uploader_uid text NOT NULL,
    file_key text NOT NULL,
    attachment text NOT NULL,
    message_id text,
    created_at double precision NOT NULL
);


--
-- Name: rooms; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rooms (
    cid text NOT NULL,
    account_id text NOT NULL,
    title text NOT NULL,
    claim_seconds bigint NOT NULL,
    created_at double precision NOT NULL,
    head bigint NOT NULL,
    last_message_at double precision,
    stored_bytes bigint NOT NULL
);


--
-- Name: secrets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.secrets (
    name text NOT NULL,
    secret text NOT NULL
);


--
-- Name: statements; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.statements (
    account_id text NOT NULL,
    device_id text NOT NULL,
    statement text NOT NULL
);


--
-- Data for Name: accounts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.accounts (account_id, name, hook_id, created_at, revision, stored_bytes, dismissed_through) FROM stdin;
acct_01MAQF7CEN6TWB28P1QDY1Z7V4	home	hook_01MAQF7CENMKC5XXP52KRA0WW7	1798231536.085559	4294967308	28568	0
acct_01MAQF7RWBQT2DRBGXZDKH33KY	neighbour	hook_01MAQF7RWBGFQKTAK8HM0VHG46	1798231548.8110578	4294967296	0	0
\.


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.alembic_version (version_num) FROM stdin;
0003
\.


--
-- Data for Name: alert_targets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.alert_targets (account_id, slot, device_id, kind, host, url, browser_keys, relay_url, app_url, last_status, last_reason, last_at) FROM stdin;
acct_01MAQF7CEN6TWB28P1QDY1Z7V4	dev_terminal	dev_terminal	webpush	127.0.0.1	http://127.0.0.1:33661/push	{"p256dh":"BJYH_HZ-leZR2ons-B3V55JI9F0DWYsyyw8F5XhBs1XawiPWwu45-pKcfvlMXshBh51MXdUTgvFUMmgRq90zS68","auth":"VUfIcW_8Q1ZbKzP_sNdwOg"}	http://127.0.0.1:46533	\N	\N	\N	\N
acct_01MAQF7CEN6TWB28P1QDY1Z7V4		\N	ntfy	127.0.0.1	http://127.0.0.1:33661/topic	\N	http://127.0.0.1:46533	\N	\N	\N	\N
\.


--
-- Data for Name: channel_subscribers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.channel_subscribers (channel_id, account_id) FROM stdin;
ch_01MAQF7RRMDG5V10BPBBKYX3K2	acct_01MAQF7RWBQT2DRBGXZDKH33KY
\.


--
-- Data for Name: channels; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.channels (channel_id, account_id, name, description, created_at) FROM stdin;
ch_01MAQF7RRMDG5V10BPBBKYX3K2	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	Releases	\N	1798231548.6925418
\.


--
-- Data for Name: desks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.desks (uid, account_id, username, login_digest) FROM stdin;
desk_01MAQF7R1MXWHZN2WY2D0YZC7K	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	nova_desk	764594eb3ce1af6cc448c3794f98baf0d7aa07b470786ca592fca0e1a7a01ff5
\.


--
-- Data for Name: devices; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.devices (account_id, device_id, profile, created_at, seen_at, reported_at, online_until, connection_id) FROM stdin;
acct_01MAQF7CEN6TWB28P1QDY1Z7V4	dev_listener_5eec0dc4	{"type":"cli","nickname":"laptop","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","sessions":[],"aliases":{},"titles":{}}	1798231536.1869712	1798231536.1869712	\N	\N	\N
acct_01MAQF7CEN6TWB28P1QDY1Z7V4	dev_terminal	{"type":"terminal","nickname":"Terminal","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAElyWCMn2DyVtSaXAI+l2XpyOeysjYBzN7odlU8CRY/av0Hj42GhrbLydBL5wuKyxwYFyrMt21heLUXqsHvdY9Rw==","capabilities":["hwip-inbox-v1","file-chunk-v1"],"sessions":[],"aliases":{},"titles":{}}	1798231538.5286357	1798231538.5757892	\N	\N	\N
acct_01MAQF7CEN6TWB28P1QDY1Z7V4	dev_web_95e2434d	{"type":"web","nickname":"Chrome (Linux)","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEhq8MXG3NFk1rAlRr9atdPl5IyTJybjpB8DtU6CZv5B2E101qHe2xjMaqkIu/vqYOmGRWSMraASZWCkCYCI6qhQ==","capabilities":["hwip-inbox-v1","file-chunk-v1"],"sessions":[],"aliases":{},"titles":{}}	1798231541.5687807	1798231541.6504235	\N	\N	\N
\.


--
-- Data for Name: file_usage; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.file_usage (account_id, charged) FROM stdin;
acct_01MAQF7CEN6TWB28P1QDY1Z7V4	147488
\.


--
-- Data for Name: files; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.files (file_key, account_id, content_type, size, complete, expires_at) FROM stdin;
file_01MAQF7K8JF1TM1QKPEZT44BC0	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	application/octet-stream	26	t	1800823543.2415059
file_01MAQF7NAR0DY15KPY97X1JRER	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	application/octet-stream	65552	t	1800823545.219215
file_01MAQF7PN8DFFNW125HY70X62A	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	application/octet-stream	22	f	1798232746.536185
file_01MAQF7PNCTCSK4XTM21QBR4P2	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	application/octet-stream	65552	t	1800823546.5947144
file_01MAQF7Q7WWPWFRYYDTM7E28CV	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	application/octet-stream	22	f	1798232747.1320958
file_01MAQF7R8TN27HYTEJC46HXGDE	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	application/octet-stream	15	t	\N
\.


--
-- Data for Name: invites; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.invites (invite_id, account_id, key_id, ticket_hash, offer, expires_at, claim, claim_digest) FROM stdin;
inv_01MAQF7CRE3MBE54NQ9S9A984A	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	key_01MAQF7CEPM1GCCC1MB2GGMECR	fa41dc41b07a093c8f007b5bc16cb9c8c144f02d778b036b645ce1f30d94910f	{"role":"phone","inviter":{"deviceId":"dev_listener_5eec0dc4","role":"computer","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","signingKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnyEKiPXUdRUORBDH3I/8i6SUNeoz9b6c218d2lwLvApcybd0brZi2JzDf/i9wQdW/k87eYWXZOFEwuzCA85/mA==","name":"laptop"},"proof":"A667TAnmmOqlPOtsN29zL+/ETL7mE3GjwvB/KoV298M="}	1798232136.3989792	{"device":{"deviceId":"dev_tablet","role":"phone","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEPYKHkQFgqRnBJ8NtQWIx+LHB2Uc/R6Sx6Yc3+lteXWYQBSulFri6fuZKYMn4J1+Z5BhT9rSDLJDAp1SXVQ4JXw==","signingKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEGJewAzRYi7DxVxoVVQroPZCOW9d9KkJ63L0LCwTqB16M51ROhV9sL4JHr8CxUrcC3eUMsAB2QOcSALnhyxrcIA==","name":"Lost tablet"},"type":"terminal","capabilities":["hwip-inbox-v1","file-chunk-v1"],"proof":"lx4AotFMJ8LlfbKJJNXqcKZGPNDyelTryQkLjITrKAs="}	e970a0c1e7b160c67c9e792a1bde28925c547955d46f87c3b61ce7dd41f9452e
inv_01MAQF7EP7MXN64WAHW93V5BPB	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	key_01MAQF7CEPM1GCCC1MB2GGMECR	f79194d67e6e3d11bf3e4c141081accfed86ab8f7ad9beb4d813a4798a62376f	{"role":"phone","inviter":{"deviceId":"dev_listener_5eec0dc4","role":"computer","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","signingKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnyEKiPXUdRUORBDH3I/8i6SUNeoz9b6c218d2lwLvApcybd0brZi2JzDf/i9wQdW/k87eYWXZOFEwuzCA85/mA==","name":"laptop"},"proof":"aoAMQyp4P47RtA4XD72rmYhJ5LdiKSFVVgyuiGsfDK4="}	1798232138.3751469	{"device":{"deviceId":"dev_terminal","role":"phone","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAElyWCMn2DyVtSaXAI+l2XpyOeysjYBzN7odlU8CRY/av0Hj42GhrbLydBL5wuKyxwYFyrMt21heLUXqsHvdY9Rw==","signingKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3BXrSTASO912JdvoK9QjqJodVOECFg27xxZum/htT3leRmCtFFjCclXoZ/3wcvlIqrksRJC/dmvcKuDhcSUChw==","name":"Terminal"},"type":"terminal","capabilities":["hwip-inbox-v1","file-chunk-v1"],"proof":"ioiIwnnmb18NcMF7wlGkC48S9neddCeskOvWzVtAbUk="}	d8f2e7c500a6aad796dfb0833a6c01edeb9c4a9f6dfa16360be22ff9f9e1e625
inv_01MAQF7F2PGZXCZYWRGGAXTGPN	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	key_01MAQF7CEPM1GCCC1MB2GGMECR	5007209ad5f9a061c001ae074170934ca3a3afb71e6fe452e71355b7cafb1505	{"role":"phone","inviter":{"deviceId":"dev_listener_5eec0dc4","role":"computer","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","signingKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnyEKiPXUdRUORBDH3I/8i6SUNeoz9b6c218d2lwLvApcybd0brZi2JzDf/i9wQdW/k87eYWXZOFEwuzCA85/mA==","name":"laptop"},"proof":"mZcLFJLM6A3OCVI8CbUoZRJ2f3f+MVsEX7yYZxxFmGc="}	1798232138.7742834	{"device":{"deviceId":"dev_web_95e2434d","role":"phone","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEhq8MXG3NFk1rAlRr9atdPl5IyTJybjpB8DtU6CZv5B2E101qHe2xjMaqkIu/vqYOmGRWSMraASZWCkCYCI6qhQ==","signingKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfWnuXGofNIntBPVQzh48YLHut7av6NcCWdSeNK21PTdKSWwv36swutvA4g5aywkWllrn+e18nfrGoqyInagwzQ==","name":"Chrome (Linux)"},"type":"web","capabilities":["hwip-inbox-v1","file-chunk-v1"],"proof":"5m/KhsqHnTC03vlDcuprf4acTWBR/j6WOQA7wwUNQLI="}	d1c0c243f1766b4d6899cafbf188e9a8af38b0717ce1dba5b2a4f8bf19624e97
inv_01MAQF7S6ZFD2QJXVSXXSF24SX	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	key_01MAQF7CEPM1GCCC1MB2GGMECR	fa7c527e9b33a0e817306edc518f66582290bf2eb3dbc94844f520961d985fc5	{"role":"phone","inviter":{"deviceId":"dev_listener_5eec0dc4","role":"computer","publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","signingKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnyEKiPXUdRUORBDH3I/8i6SUNeoz9b6c218d2lwLvApcybd0brZi2JzDf/i9wQdW/k87eYWXZOFEwuzCA85/mA==","name":"laptop"},"proof":"9tGGgAN3OnA1feexqpNvyIeISlN29yAcw176pC30m0c="}	1798232149.1516109	\N	\N
\.


--
-- Data for Name: keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.keys (key_id, account_id, digest, holder, scopes, device_id, desk_id, created_at, expires_at, revoked_at) FROM stdin;
key_01MAQF7CEPM1GCCC1MB2GGMECR	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	44a5454bacc9a8334f9bca5e6b483ed1ad073b98959b00b1366dae5d018e2902	computer	channel:read channel:write device:invite device:revoke device:write hook:write push:read push:write room:admin room:use	dev_listener_5eec0dc4	\N	1798231536.086068	\N	\N
key_01MAQF7D67QFB21AHJ92WERA6K	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	e970a0c1e7b160c67c9e792a1bde28925c547955d46f87c3b61ce7dd41f9452e	phone	channel:read device:revoke device:write hook:answer push:read push:write room:use	dev_tablet	\N	1798231536.8393602	\N	1798231542.4431298
key_01MAQF7EV0JQKX18R2QTDXWREG	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	d8f2e7c500a6aad796dfb0833a6c01edeb9c4a9f6dfa16360be22ff9f9e1e625	phone	channel:read device:revoke device:write hook:answer push:read push:write room:use	dev_terminal	\N	1798231538.5287993	\N	\N
key_01MAQF7HT00TKRQZ3K3Q15SFM6	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	d1c0c243f1766b4d6899cafbf188e9a8af38b0717ce1dba5b2a4f8bf19624e97	phone	channel:read device:revoke device:write hook:answer push:read push:write room:use	dev_web_95e2434d	\N	1798231541.5689666	\N	\N
key_01MAQF7R40JBF6H5F4A7P6M8S4	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	78478b4cdcda769e7e0f088e28e82afca9a1a5d1ff8f4a00f3b2f5cb7417ca0e	desk	room:use	\N	desk_01MAQF7R1MXWHZN2WY2D0YZC7K	1798231548.038966	1798317948.0318532	\N
key_01MAQF7RWBWTFAS3TE2KZX7E4H	acct_01MAQF7RWBQT2DRBGXZDKH33KY	856927c23efebed1e11076f6c16fb5cdda7948263355be4d358cb8e8fcfce39d	computer	channel:read channel:write device:invite device:revoke device:write hook:write push:read push:write room:admin room:use	\N	\N	1798231548.8112187	\N	\N
\.


--
-- Data for Name: pushes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pushes (push_id, account_id, "position", revision, type, sender, target, size, is_question, dismissed, receipt, content) FROM stdin;
push_01MAQF7JX5SD12X2RMB62R2BS3	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	1	1	hook	dev_listener_5eec0dc4	\N	1180	f	f	\N	{"type":"hook","body":"{\\"ciphertext\\":\\"6JVP+qvYvZtNzK/Z9RZLuJnyJQng+PaazmjawV+j9FoCtfx6be/jjEcb2J0GWUJGwWBED4dnJd02NnS289I7742o1hzRCtWwbJdBVblW3Z0T7v4lLhZVGYeJdt7zAaUfB8ssF20ZxC/eRg0jG4KRXFqSXhBhAeLFMUQRJkYLJcO7dmP0DeVY/gschhLmVNdnvd999ZEY5G9WU1F/vRf+mtfvSNiVcTOZSSJJPRHjVzFJqB4rMGpPemjUED8kNf9lut0EyzzT6nxeIFtOEyWIfpVRWFPZ2zNmdq6gp9eHjVoMcg/SDnCwB5eduWdqMOCbqCR0iUEcMSNa8m8KOths9pcSg6+gm6DntDel/U83gWFgDQf3kdkb5WB9kwZwDib2RQBhj5aTW7w/m5T32djb56jVIv4JJnAU11dZDxdu6DS+j4O37cjQVuFPXIOB6G+8KVr4nHycumL2O4wW2I1/10CHMZR43DcoHSsG\\",\\"iv\\":\\"DkJ+9Es7m4B5UXoO\\"}","priority":"normal","sessionId":"session","isEncrypted":true,"senderPublicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","deviceKeyMap":{"dev_terminal":"{\\"encryptedKey\\":\\"WTMQoVSANRwcgyJCC0gm/kZd3APtO5TUKx9IkoS2Ky/tGxEfO2GA0zFTsUbTJJ3g\\",\\"keyIv\\":\\"iNe2y8HthWz85J13\\"}","dev_web_95e2434d":"{\\"encryptedKey\\":\\"L3PP2Kq3sWNH09qY9V3jLGRVpRLClyj5WSdqe5zPwE1J1ThKBu/KjeOXPHHaPu7I\\",\\"keyIv\\":\\"yCIEeDdUg7E7xKAA\\"}"},"pushId":"push_01MAQF7JX5SD12X2RMB62R2BS3","createdAt":"2026-12-25T20:45:42.693Z","senderDeviceId":"dev_listener_5eec0dc4"}
push_01MAQF7KFBHJJCERQ3YXXWQV0R	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	2	2	file	dev_listener_5eec0dc4	\N	1751	f	f	\N	{"type":"file","body":"{\\"ciphertext\\":\\"FfHrGT5wsugs3qSexjSv3eQfatPpTHltn7WuNg0wlaC75ICdPMm/fVAEAm/nCAULKwyiqKsddxh8jgyg1GuVj76Zq7LYkwBKoMQEeEG4rTDoiMHTtU7LnUh5JDj3B27TOI/uY3R2rCOk9PpbFCcZWqrkAxq75UoPvxjdR8RTQEuDO7zbGJ7qPjVNXRphSs6mdZB7ZQcnYvANtaYKz5WO4HXsmuKKb/dt/kTSs2g9MSWHpLQUs9or+auKNS4CWQASuCID/OXmAiGdz6N/l6nSdzzAgWRNoXXY9tfk1dXyW8jSKPIaUmYsWQ13a3JA1NayPYeTRBZOBGoSrh+6IFup5LaqQ662aDRkjQgDkwL7x6g6D5nyUbu508wNK4Ziq0K8aDle+WoEN1nfdJ5jw2jvDAoG5waYoNlqeSzEM0cRrAUm1b9NN7++xB2LOyTW4sN5MDJKctwDrMHvYI5kZMk6/4Wq3wiieeDircbcTXVKdN3NUHEgGvAIOZ/jWRqUJwgwGGEej/YzL5SgM+AKJDvXL0WyR6SLf369mQIeWAzXNSGe22wuLPSXAuV4xeRqdbfo/pT3UNSolQYqS4HD9UN5yHFkw0PolpGEp98gDs6C1p11Vg1DeQuH7A==\\",\\"iv\\":\\"AKceWZRfsFP5km7L\\"}","sessionId":"session","files":[{"fileKey":"file_01MAQF7K8JF1TM1QKPEZT44BC0","fileName":"file","fileType":"application/octet-stream","fileSize":10,"iv":"4ftx3zbSwaOGPVPQ","deviceKeyMap":{"dev_terminal":"{\\"encryptedKey\\":\\"5hp9eEFlP6AXhaV5LIEMOFE+9ilCr/B2ofrqrSFFg43o9qDbiLJzjJU+pMusKoB4\\",\\"keyIv\\":\\"MH6I8sb90j5rwZ9m\\"}","dev_web_95e2434d":"{\\"encryptedKey\\":\\"Ffh6SX3n6Xg0ef/A6nU8v05fm59xanEUGrEXqS7iczvWQ3CIYejBzpcOd2hdAOXC\\",\\"keyIv\\":\\"qk+y2bci4DVntF14\\"}"}}],"isEncrypted":true,"senderPublicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","deviceKeyMap":{"dev_terminal":"{\\"encryptedKey\\":\\"iJTy5KuWNyVDjEQ8+awDZQV1ETHjNEsnZvyCQh9qEQRWIPNMQzVBT0aPeJ+o+QUx\\",\\"keyIv\\":\\"w8rHC3Dzds3epKJA\\"}","dev_web_95e2434d":"{\\"encryptedKey\\":\\"z5rDabkja1D5DAhl2w51EMaqOHrEVtH0D3tn7NfPiZzGnXzGn2Nt8o9HFXwha/SZ\\",\\"keyIv\\":\\"iR2t0rJft4oJIq9C\\"}"},"pushId":"push_01MAQF7KFBHJJCERQ3YXXWQV0R","createdAt":"2026-12-25T20:45:43.275Z","senderDeviceId":"dev_listener_5eec0dc4"}
push_01MAQF7KMMAQQ3TV0GC43563WB	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	3	12	agent.command	dev_web_95e2434d	dev_listener_5eec0dc4	1323	f	f	{"delivery":"typed"}	{"type":"agent.command","body":"{\\"ciphertext\\":\\"auHrUCohSZcsiHJLirnopXUZe5VaiZ9ewu/7akPoHaOosTVTCI6qau22K5dZRvzUai7sHGXNNLKxAqdwyvNwo+cXXkpr0q6CzHLLmrVk0lVl0fRYIAtXfQnnui4ROnrYAOfVmohs4xVrvFgLehM6tZfQVYZJjIDejoB4WKulZ+IttCi3AhK5eYvSl7gGnTcyNDmkYxfoFWPG/8Z6ARGgOu3HMP+sHOV2o8sVZ+dNZoAjy/GR3oAwN/nVetzFH9Ryci99A+BdGkAXzNAoT3MfupiwAHFDvPydW1JVdxJtf1nYfpgNWLsJL5Jg18As6uGhkDkIDxSnMOiK+wYyiLudrw22x6NWOGzVdTouZWFH1Sh+9GAb2lCdlW+1hQ4bPZu8GDFQA02gzsq6uENlwCPCvPgO6NbBpk7bcSfO0U/e1BrC/2yVo6S5g+8c2mxyLo5wzaMR7v4RQGjrO+8rTkzHpts3ERWvxgMjyAhwQg0mQ0LLEKHCmxYXzNyPJSGNL6U/YFf+M/L+nWvwQ0R3LtL8LZp3sG/grqT+OGKlv53iqJv/B8Vl4nSf12cRlVkKx9qaw/iLMIAfqw==\\",\\"iv\\":\\"+6ljbFfMZdIE27L/\\"}","targetDeviceId":"dev_listener_5eec0dc4","agentSessionName":"hwip-shop","isEncrypted":true,"senderPublicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEhq8MXG3NFk1rAlRr9atdPl5IyTJybjpB8DtU6CZv5B2E101qHe2xjMaqkIu/vqYOmGRWSMraASZWCkCYCI6qhQ==","deviceKeyMap":{"dev_listener_5eec0dc4":"{\\"encryptedKey\\":\\"GiKNkubOj+41SnZj+ooEBpEtC0NfXl4CbinWsxlo8LUOSnEf1wuixv7OVD4yPW+t\\",\\"keyIv\\":\\"tRjCNugOUPCnmTwc\\"}","dev_terminal":"{\\"encryptedKey\\":\\"oZj/VrV9avkbWcken4lRLoPAXIt8DwXL9kgEt7CH7qetU85o7QgLBe/ooEsRN1jf\\",\\"keyIv\\":\\"9I0/ipBrirUpAEMA\\"}"},"pushId":"push_01MAQF7KMMAQQ3TV0GC43563WB","createdAt":"2026-12-25T20:45:43.444Z","senderDeviceId":"dev_web_95e2434d"}
push_01MAQF7KZ0KRKS29AN4QAWXPN5	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	4	6	hook	dev_listener_5eec0dc4	\N	3213	t	f	\N	{"type":"hook","body":"{\\"ciphertext\\":\\"QHXaqa4yyar29CfFhzxugU6oDLR/TGfqi6hmvIuYVXLGoaafFWgLYmn7YuOIfyMsE8OHM6Ua0o5ffLw/tnBXAcQtmreOvNP+WBGuS0Js4GaBS3sGXrIBchhRaD2KF1Uydxiu5iZFcBEPRF779VMxn6Sgny6Ez53Qyo2zJAnNMUqMnTY6/3++XqBHIMJkLe+0KF+HCoJMCD27qiOUPsgjMNkKEhs/+YfeWq9zFrKMth6AW+OL8S1FQhGIqF2EBGJa8PeXbHPQEeynThhCKtriKUHeJ/DhOZ4n9IJHwzAJ8rYXMTZbI4BEg5VT71vsYnX7qsD6lvQWniTI3N4KkDJdGGye7Df5WC7TjU68SHlqJo6DueyC4gYW3KfZh/vFMtuItOlXZbftKJnjTCmxAFOvru2uTY3RPg4WGBjFdTdigP0WNxPgET1N6CVOBM4TIdDiAewsYDPrHdgWsu9r0aYp8gkDPtYC/swA5ak7DPn4oQ1x9VmN8rkA7B5+n7cJEtIwwj5m26ydpw6jQhfT9xwqd602c8MksbSsdMbrn/penwxtYtrLQ1KbPujMuLlP+mkNKUu9mt8vyoKSol3Oql/9dyWiidmbDDo82cbrxpN1wF0UxiKzRj2ZEDuCSM60cOv05akNZ1WJTl90ztASzSNFuAgzAeLfdOCraakM5C4HvrtOiZMcAPQoQup9VL//nsFqGWdwMxK+Dy/SQzRFIoC1iSh/sd4=\\",\\"iv\\":\\"+K6Cp+k3uYh1Br87\\"}","sessionId":"session","isEncrypted":true,"senderPublicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","deviceKeyMap":{"dev_terminal":"{\\"encryptedKey\\":\\"o+q03wOvtY+EHpAkHfaWsRPtJtS2YqmEFIN1zI6+ISNJbxUXEoe4o79sJ/x44O2M\\",\\"keyIv\\":\\"7UGBqLoFTjhiCcjC\\"}","dev_web_95e2434d":"{\\"encryptedKey\\":\\"2Git+IdVftme+w9NwFs6IVzPPZjlcuOES9j8DuCO1Nv7vX9OFeXYiK3Z3y45POl/\\",\\"keyIv\\":\\"yKwK2Au2atdWJFk9\\"}"},"pushId":"push_01MAQF7KZ0KRKS29AN4QAWXPN5","createdAt":"2026-12-25T20:45:43.776Z","senderDeviceId":"dev_listener_5eec0dc4"}
push_01MAQF7NE7KHVE7R2BR2GKYHAE	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	7	7	hook	dev_listener_5eec0dc4	\N	2018	t	f	\N	{"type":"hook","body":"{\\"ciphertext\\":\\"9emZo40EuIIT5Pu7MRtZ7nOy6vBK+dhz9B/Qci1+7ZNUAYVs5Gn7jsKzir1AfXaCal1MS6teZz6S6cUJkW1HRsqRiyVLLdlzZrSsK5o2Z3nXbfy7i7m1iDW0QgK47oZnltpSkUCzt8ecPf+jU+fgY8chx9pZKvVCIGeIpwAlauzB/AtUdLsuRy6oxlY/tu682yrcgLTPVEKynNXlNuMBxaNeVBY+/kFm7dua9FpD4hCbtBcabFkYEcfTry3JPL4RnRJXkMsFlZI+WowfhL/CxPWHUjTRBBoZclsBnoN69vPVcQyZhLlgXsdZoYKFHPzVz8H1eMk3N6AjIC8wQzbTlTNAOL3i9wRAammKsuEsD7k97m/9z5wpVaATqBqQE/cHzZH0D4qAi4Xu9qiC2ytZCB6yxEioqzNB8SnU3MVsY/LEnpeCPNBQttzq5hjU2O7sjtJA2uznAg6gqqMYNow0+SLIS1lLHaplsODJCE6G4jNFCtHdtZ+b2VS+ZWJJ62DTTPR8GVPkCjf4zBonRbitr/Hy8brEFA7v19PrwlberUksaBLnNRQ8Jnl82Bjppe9UtexBjPVGmPuzRVns0Z/vU44RI/7oCfkKfrbS1Pzs4LlsrCivcCVtWSxVg97Vx4ALE/xsOcPlPsiMbhet2BDQ847SUHH9NW3YjGIY1kjGkjo3h5IBX2IKtnl/KpP0GiaGmnXal/q/KWeC9onmfxk2qi35EcoAemsipFBCtJO7rS54i0GRDtT9pfIcEKXBLiALCZmGuPUDmcjHlP0KnsJD5SoihaWAHzG5tsHELlTO6l3TwWFxW0OX/KvTqb+VJcBJByLmdppWOxfsQBCQsWXYLiOnaV5tTC+nAcjVBLT7xMu1NoeXHl43f6/N4lwD0uwV\\",\\"iv\\":\\"sM8NqztPRx2Cw9vH\\"}","sessionId":"session","files":[{"fileKey":"file_01MAQF7NAR0DY15KPY97X1JRER","fileName":"file","fileType":"application/octet-stream","fileSize":65536,"iv":"lw9KLls6vG1gcQrw","deviceKeyMap":{"dev_terminal":"{\\"encryptedKey\\":\\"QEjJTa/5yC+WEawkc0SOBa3sDZikv4QkIMt4ze17tC71HKPm3cdYazdevIobAhAi\\",\\"keyIv\\":\\"WrA54hOblqZ9sPCf\\"}","dev_web_95e2434d":"{\\"encryptedKey\\":\\"bHJZYCeXn2WvkILXGmpc+1Yihia5wa2Y5OPlniJ9zZlFHawLUmbA/sNETFBTQVpI\\",\\"keyIv\\":\\"Eb61hli3TqC6SAL9\\"}"}}],"isEncrypted":true,"senderPublicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","deviceKeyMap":{"dev_terminal":"{\\"encryptedKey\\":\\"u9CkgbAjVSna5i8ezOha+svELq2A2nNwmblGSqLP1zPtqbFMS12cl+xbhux2Dqbs\\",\\"keyIv\\":\\"3LHo6nO1Fmzw8cCA\\"}","dev_web_95e2434d":"{\\"encryptedKey\\":\\"U21MMyrbz/yAJJVFBRNEf4mGKWiiKm8gdcLRyusfpo/veGCQDkEwqja9zYZb9Ltr\\",\\"keyIv\\":\\"O6AWArloxPm0U3GP\\"}"},"pushId":"push_01MAQF7NE7KHVE7R2BR2GKYHAE","createdAt":"2026-12-25T20:45:45.287Z","senderDeviceId":"dev_listener_5eec0dc4"}
push_01MAQF7PQPBFZER3QHB5KYBQSX	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	8	8	hook	dev_listener_5eec0dc4	\N	2158	t	f	\N	{"type":"hook","body":"{\\"ciphertext\\":\\"J9EPwA7chEsbCmbHwsu8t+GWCjoksoXQlZNbroKlmKl58uDg7ugr1CUTCgfuG+BuupIaffSxyvQaXYx4RJWJeMhMor4X0tEfyny9XodPIv3boDirIOCjII6wPxoc20o/ZX6JKxlaRMREMYjbFdBlioHNRzkeaW2XSZXNLUqc2qWkgPeU0zO3Qswy7tG4DK4W+TUiufU989E+iDdKy2jwjf5O8n2d9tRedW3kcOqOqyh62BDIoaDe0F0dQa4FwXXLUNIGuy2HM7icbdZd+ol4xZwwk2ElLT4nx2+Lx/K2Vq7KeasdmDH746Cyztnoe+AGpsV4A3MjYY2+V9dmGCRXkITEII4a72g3O40q6FRbb0ce0FBvD23iP/7Mnu0RlwZgSyH2jGnvMUH8v6fS/mOvBEucqBlOrhyAqQQiHYzeDiRmPgcKx1/GLHjCom0jki9z3UNv+6gqRMiMJitGWRG0V6oEuS4XHcIyN/iFxG0ERPBYLADZXcxvmc52vcJW602VJS+Us2staGFEKRbuhdk6fUzuhgsa5Brm5WkwtWJ2QRvgIitKL17QJ8uYWnL60DRHh/CWwA4/kMIt3xspA4+ghsEdf1HcUSGwm/h7IT/U7YETychFfjUSW6iqPbmFMRyPg5xkspCPFYCwOP+x2iaFEsT0PpPimjlNo/G6psqcPTSBLv5/qEV8T5bZ7pVGdHYyWDveKfdtISpQUvPv5VkmyCLc1293b4hD2pXbTLyoLju0PX01405CpwXhFBQehmILLCjMOIzyVNA5Zp6vIoxNm7XSuDvpWpY6Vbc+u4N3qVjWMIjdKumyWUFC2xOSM+IK2LgAR9IJGYjZ78AShYPCRMiipyywTID/nD9i/z75RBp2eKij1G39aVmOto2q2hLRiQ8MUDJl2MJPlIuzKSVj2AWRHSEchT1B2+5gwKD/6mtZjJPQZVgapVelML2UkA8M37bsjtXg9VpzcoePyMcRn+95kOUEGm/rSbHsJB6rEUUs44S1ZJKoSRMKrHMj63p9KvcAUbWehA==\\",\\"iv\\":\\"0TQ2y/2LLU+USWKx\\"}","sessionId":"session","files":[{"fileKey":"file_01MAQF7PNCTCSK4XTM21QBR4P2","fileName":"file","fileType":"application/octet-stream","fileSize":65536,"iv":"p62ALs1NLWR4ljcP","deviceKeyMap":{"dev_terminal":"{\\"encryptedKey\\":\\"jWK8ARLFOqUnVWlmsA3sPY5hTuuLHK0pOLGwmCfKpLMBoVJsbIRuL/HFX8ULEXKo\\",\\"keyIv\\":\\"EeKy8dN5b94D1Zr1\\"}","dev_web_95e2434d":"{\\"encryptedKey\\":\\"FQ7gSZUKWD5fh+pG+5sxqIL6E691SoISECT2MyulXG43d+BKtmtdDel5aalD0Lex\\",\\"keyIv\\":\\"lJn1tN/S5D4vynCP\\"}"}}],"isEncrypted":true,"senderPublicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==","deviceKeyMap":{"dev_terminal":"{\\"encryptedKey\\":\\"uvZcbmxa1xqgNVnMcWmLur9+1TOpgzJOD3HB3haouYK1cDDOU7At0ZHUT4rne+Zn\\",\\"keyIv\\":\\"nzykVQwUikQJlv0N\\"}","dev_web_95e2434d":"{\\"encryptedKey\\":\\"A92XBfVqylHvZSRMfKkMK/C73Vz+PPXendJDnaR683XfsDMjKgo3Oewq93twbXNj\\",\\"keyIv\\":\\"1H1CyX8twJtuXK62\\"}"},"pushId":"push_01MAQF7PQPBFZER3QHB5KYBQSX","createdAt":"2026-12-25T20:45:46.614Z","senderDeviceId":"dev_listener_5eec0dc4"}
\.


--
-- Data for Name: questions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.questions (event_id, account_id, push_id, terms, expires_at, idempotency_key, request_digest, status, ended_by, withdrawn, accepted, alert, response) FROM stdin;
hevt_01MAQF7KZ0BTC6CRXKSTAYBCMX	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	push_01MAQF7KZ0KRKS29AN4QAWXPN5	{"hookId":"hook_01MAQF7CENMKC5XXP52KRA0WW7","asker":"dev_listener_5eec0dc4","recipients":["dev_terminal","dev_web_95e2434d"],"acceptsFiles":true,"inputType":"text"}	1798231553.7759163	b5e0a05e-8ef5-436a-9df0-fc4f40fc5f0e	623c95cd8475d27593359535c24d92ae92bbc98246e7cfe3add13e5172163370	responded	dev_web_95e2434d	\N	t	no_subscription	{"respondedDeviceId":"dev_web_95e2434d","sealed":{"body":"{\\"ciphertext\\":\\"6B+TXiFdagnYrRH5i+URdh5Nd0hGWM6oqTcpgzmxE9h+/Ez/VA+hvjeqSqo8LgtiOPUjQGd99+u0K56kWoVgvNLh8LP8xs/BbMscCngvFzdP2CEde7ks9m++erbk7ar1smy0+u+mTTwzaU9f3elSuQnRDXqG2n3hKRDNL3gPIKfwOAwjkcnmhwY6zG/4mH2a0Rh3evLRPgpzwlad74+LU0w6EkZ5aPmShTymkzDfQfD5ooCVxUQg73lkFqsMpFUyboulVGnAfxYM+tksNqbVD4gzFvUzhda+rMZCLtH22waCBqG4lcvBbSwHeAccRBrku4KlD55NcosyXquLcurqz5sEyGwOSwymYiBLjuaxfviRd9Npv1mPQTEWtXhGQpzcqrJKONDNtuRpz7ErLHlaoowjh/9ORGJ9KGOnV0e0sskZ1uoAwVsaglK67eZrDoXI6dz0rE+/7HXyWZllW9w+pyb3yMpcrLnpokdW2S6RKdLwoasF2pJ5GqGXoYY0U+DInKf5H58r1c0l6I8+oM0/mIpQ8fYOxmDvu/b9P8GN+B0eugM8UUqkCFGU2FCGCG+64vvdYnpWD29pTmmr2B/ahFZ8Cpxr2CYGmowZOpR5B2GnGILXEHcWrpCLSzhkc9R/yBmUR5bx/B0jKBSQu8Rt6W/fpMgb8lIXTUUUnr7Nq9OMv36SMCXHJCzMuYmqCYT2Sj22wongBi91HZ2G5iVJ7nflwYjwCTXiujD+Hd1AVyMcEPz7My5eDJXSijA6cXvFuCFIKLGyR3dmSzYIRzmUJNIHCGUGATMEq0L023bjuQwIvMkXSgI26wHHUayZxoJ3KO8WqbU80N0Fjr6LHAmgJKbFipnrrqGRMZlYXU1ImEYTivBhZ2FNlV5z0xa1KBdtsCZRy6dKGTkDhMc+I4fDk15w44CXJnoEEi7Hi22Gr5N6EjqgZRtOd02GgbchH9Xd3kXvUIcx9YusMSs4vEKRB2SFmBlv0lOwYgkWPqF/Dj1tpjmGm4ZLmlCYT0GPOz1z3c9cLiokBLfPrvOxo4q0oNOEnU6Iu4734CgSD0tmZdDQ01WFQFp0B0cpamHu1wusC0ChYMLDYf5Do/fb0o+pJmGaIoAaYg3JWmzJE4l4QjfMqGoFAIc8V9FBt9mhuAc+yL3ZMk7OUsja4Xz75ukgK5p/cjDeaiLIGqzZYWFTKpfJ726hv7ZsVtVK0Zfc2DYWjXprvGLZWF79WNLzyRUeJV0wZbwEyZf8lme+O8YRkMN1/MLMojG4kOBuSPqLFS/k3q1bXtUqeK1+HqRSR1QuJOUdbnlDUIrGnCjEEwdPXvQ1wXr+EgTgmIkBVv56pbXNJhMg82Lip7qL934bVt9D3uMyev18Z2kU2JxvuLmnf0s=\\",\\"iv\\":\\"FT72PMpIRTL3sVDH\\"}","senderPublicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEhq8MXG3NFk1rAlRr9atdPl5IyTJybjpB8DtU6CZv5B2E101qHe2xjMaqkIu/vqYOmGRWSMraASZWCkCYCI6qhQ==","deviceKeyMap":{"dev_listener_5eec0dc4":"{\\"encryptedKey\\":\\"UWHKJ7Gp1QCNaVZLGRctDz8HnSjeRVaploBT23HxxzI8uIY0Zh1LRgBPo5OPC2rd\\",\\"keyIv\\":\\"2O6PHuzMBteLmpEg\\"}"}}}
hevt_01MAQF7NE7P7SXF8FMBEP2EE3Y	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	push_01MAQF7NE7KHVE7R2BR2GKYHAE	{"hookId":"hook_01MAQF7CENMKC5XXP52KRA0WW7","asker":"dev_listener_5eec0dc4","recipients":["dev_terminal","dev_web_95e2434d"],"acceptsFiles":true,"inputType":"text"}	1798235145.2872286	c2411fc7-5491-4fa9-bd3b-470607e35412	d28a8a15877320e1e0f2613fbbb6325e63c09717a8579a2f0285f0945a9643ec	pending	\N	\N	\N	no_subscription	\N
hevt_01MAQF7PQPADXW9ZM56PF5TRHC	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	push_01MAQF7PQPBFZER3QHB5KYBQSX	{"hookId":"hook_01MAQF7CENMKC5XXP52KRA0WW7","asker":"dev_listener_5eec0dc4","recipients":["dev_terminal","dev_web_95e2434d"],"acceptsFiles":true,"inputType":"text"}	1798235146.6146371	fecee583-8973-433b-8935-11312e8cddd2	ea4118b8d6e6f2b5c15b7dec7cc25894f658f47926097c53cbf2cb5c4d1a0b1a	pending	\N	\N	\N	no_subscription	\N
\.


--
-- Data for Name: room_cards; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.room_cards (id, cid, "position", ended, title, state, owner, window_id, progress, subtasks, created_by, updated_at) FROM stdin;
task_01MAQF7RFDJJ3F5PS9EM4QTTHG	room_01MAQF7QYH9TNKTNMKF6D4H0ZW	1	f	Fix the login test	working	nova_desk	RiaiLVC_kvSQpG7p	\N	[{"id":"sub_1","title":"Reproduce it","done":false}]	nova_desk	1798231548.5309522
\.


--
-- Data for Name: room_members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.room_members (cid, uid, username, read_position) FROM stdin;
room_01MAQF7QYH9TNKTNMKF6D4H0ZW	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	owner	0
room_01MAQF7QYH9TNKTNMKF6D4H0ZW	desk_01MAQF7R1MXWHZN2WY2D0YZC7K	nova_desk	2
\.


--
-- Data for Name: room_messages; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.room_messages (cid, "position", message_id, sender_uid, sender, window_id, body, reply_to, attachment, deleted, created_at) FROM stdin;
room_01MAQF7QYH9TNKTNMKF6D4H0ZW	1	msg_01MAQF7R5Z2KYSNRNK1ZVT66XC	desk_01MAQF7R1MXWHZN2WY2D0YZC7K	nova_desk	RiaiLVC_kvSQpG7p	I take the login test	\N	\N	f	1798231548.0949295
room_01MAQF7QYH9TNKTNMKF6D4H0ZW	2	msg_01MAQF7RBPV04PGGMGTX9TFXB9	desk_01MAQF7R1MXWHZN2WY2D0YZC7K	nova_desk	RiaiLVC_kvSQpG7p	The plan	\N	{"id":"att_01MAQF7R8SF641HV20VDJFJN04","name":"plan.txt","content_type":"text/plain","size":15}	f	1798231548.278853
\.


--
-- Data for Name: room_uploads; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.room_uploads (upload_id, account_id, cid, uploader_uid, file_key, attachment, message_id, created_at) FROM stdin;
att_01MAQF7R8SF641HV20VDJFJN04	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	room_01MAQF7QYH9TNKTNMKF6D4H0ZW	desk_01MAQF7R1MXWHZN2WY2D0YZC7K	file_01MAQF7R8TN27HYTEJC46HXGDE	{"id":"att_01MAQF7R8SF641HV20VDJFJN04","name":"plan.txt","content_type":"text/plain","size":15}	msg_01MAQF7RBPV04PGGMGTX9TFXB9	1798231548.1952405
\.


--
-- Data for Name: rooms; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rooms (cid, account_id, title, claim_seconds, created_at, head, last_message_at, stored_bytes) FROM stdin;
room_01MAQF7QYH9TNKTNMKF6D4H0ZW	acct_01MAQF7CEN6TWB28P1QDY1Z7V4	Release	7200	1798231547.8596334	2	1798231548.278853	16925
\.


--
-- Data for Name: secrets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.secrets (name, secret) FROM stdin;
file-links	de71b299412d0363f0fa8b731331c0e5847205cb6647da07cd5fb80385450577
vapid	af99669ed8cfb96781bed420384a5bb3be2ac7c648da7de4abb99f8d9d8621b3
\.


--
-- Data for Name: statements; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.statements (account_id, device_id, statement) FROM stdin;
acct_01MAQF7CEN6TWB28P1QDY1Z7V4	dev_listener_5eec0dc4	{"payload":"{\\"v\\":1,\\"by\\":\\"EQvUL6BORO4Z0SYhdp6-1g\\",\\"at\\":1798231542364,\\"devices\\":[{\\"deviceId\\":\\"dev_listener_5eec0dc4\\",\\"role\\":\\"computer\\",\\"publicKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==\\",\\"signingKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnyEKiPXUdRUORBDH3I/8i6SUNeoz9b6c218d2lwLvApcybd0brZi2JzDf/i9wQdW/k87eYWXZOFEwuzCA85/mA==\\",\\"name\\":\\"laptop\\"},{\\"deviceId\\":\\"dev_terminal\\",\\"role\\":\\"phone\\",\\"publicKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAElyWCMn2DyVtSaXAI+l2XpyOeysjYBzN7odlU8CRY/av0Hj42GhrbLydBL5wuKyxwYFyrMt21heLUXqsHvdY9Rw==\\",\\"signingKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3BXrSTASO912JdvoK9QjqJodVOECFg27xxZum/htT3leRmCtFFjCclXoZ/3wcvlIqrksRJC/dmvcKuDhcSUChw==\\",\\"name\\":\\"Terminal\\"},{\\"deviceId\\":\\"dev_web_95e2434d\\",\\"role\\":\\"phone\\",\\"publicKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEhq8MXG3NFk1rAlRr9atdPl5IyTJybjpB8DtU6CZv5B2E101qHe2xjMaqkIu/vqYOmGRWSMraASZWCkCYCI6qhQ==\\",\\"signingKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfWnuXGofNIntBPVQzh48YLHut7av6NcCWdSeNK21PTdKSWwv36swutvA4g5aywkWllrn+e18nfrGoqyInagwzQ==\\",\\"name\\":\\"Chrome (Linux)\\"}],\\"revoked\\":[{\\"mark\\":\\"ONNOh0dN5LzQWqsBeAnhxQ\\"}]}","signature":"ul265MnVFkDEjVRJ97jemLBggLBoO9W8TCJVGZOvYS89dQwVIKb7fECIwl2cUqZjRcqlhuKZ+Ci3H7mwWKS7jA=="}
acct_01MAQF7CEN6TWB28P1QDY1Z7V4	dev_tablet	{"payload":"{\\"v\\":1,\\"by\\":\\"ONNOh0dN5LzQWqsBeAnhxQ\\",\\"at\\":1798231538134,\\"devices\\":[{\\"deviceId\\":\\"dev_tablet\\",\\"role\\":\\"phone\\",\\"publicKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEPYKHkQFgqRnBJ8NtQWIx+LHB2Uc/R6Sx6Yc3+lteXWYQBSulFri6fuZKYMn4J1+Z5BhT9rSDLJDAp1SXVQ4JXw==\\",\\"signingKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEGJewAzRYi7DxVxoVVQroPZCOW9d9KkJ63L0LCwTqB16M51ROhV9sL4JHr8CxUrcC3eUMsAB2QOcSALnhyxrcIA==\\",\\"name\\":\\"Lost tablet\\"},{\\"deviceId\\":\\"dev_listener_5eec0dc4\\",\\"role\\":\\"computer\\",\\"publicKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==\\",\\"signingKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnyEKiPXUdRUORBDH3I/8i6SUNeoz9b6c218d2lwLvApcybd0brZi2JzDf/i9wQdW/k87eYWXZOFEwuzCA85/mA==\\",\\"name\\":\\"laptop\\"}],\\"revoked\\":[]}","signature":"Md/LPpEFfFskRE4WalhteME8LNJ3egcsjMvwI6Hv9cHsNY+2niofGoH5vYHynkKL1HNkjnMcfZEMgRU7ezyxzw=="}
acct_01MAQF7CEN6TWB28P1QDY1Z7V4	dev_terminal	{"payload":"{\\"v\\":1,\\"by\\":\\"per8-zEntsXb2ITeoghFgw\\",\\"at\\":1798231547183,\\"devices\\":[{\\"deviceId\\":\\"dev_terminal\\",\\"role\\":\\"phone\\",\\"publicKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAElyWCMn2DyVtSaXAI+l2XpyOeysjYBzN7odlU8CRY/av0Hj42GhrbLydBL5wuKyxwYFyrMt21heLUXqsHvdY9Rw==\\",\\"signingKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3BXrSTASO912JdvoK9QjqJodVOECFg27xxZum/htT3leRmCtFFjCclXoZ/3wcvlIqrksRJC/dmvcKuDhcSUChw==\\",\\"name\\":\\"Terminal\\"},{\\"deviceId\\":\\"dev_listener_5eec0dc4\\",\\"role\\":\\"computer\\",\\"publicKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEpmKx39XJqhCt+WjYLfm2leBs7oPr9jd5VaIkmVG65sADNmZx1R+Uizwe241+OhhO1l1BuVo2GTZhYdTmJ1JS7g==\\",\\"signingKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnyEKiPXUdRUORBDH3I/8i6SUNeoz9b6c218d2lwLvApcybd0brZi2JzDf/i9wQdW/k87eYWXZOFEwuzCA85/mA==\\",\\"name\\":\\"laptop\\"},{\\"deviceId\\":\\"dev_web_95e2434d\\",\\"role\\":\\"phone\\",\\"publicKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEhq8MXG3NFk1rAlRr9atdPl5IyTJybjpB8DtU6CZv5B2E101qHe2xjMaqkIu/vqYOmGRWSMraASZWCkCYCI6qhQ==\\",\\"signingKey\\":\\"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfWnuXGofNIntBPVQzh48YLHut7av6NcCWdSeNK21PTdKSWwv36swutvA4g5aywkWllrn+e18nfrGoqyInagwzQ==\\",\\"name\\":\\"Chrome (Linux)\\"}],\\"revoked\\":[{\\"mark\\":\\"ONNOh0dN5LzQWqsBeAnhxQ\\"}]}","signature":"hK8aKyAgls8wG7xVHOzvmg8MtMVoUkBO7D16+VBirz9ntZuhtmu/mgYdzA6s+Ua16jQnYA+zfrsVDzpFhxNsDA=="}
\.


--
-- Name: accounts accounts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (account_id);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: alert_targets alert_targets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert_targets
    ADD CONSTRAINT alert_targets_pkey PRIMARY KEY (account_id, slot);


--
-- Name: channel_subscribers channel_subscribers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.channel_subscribers
    ADD CONSTRAINT channel_subscribers_pkey PRIMARY KEY (channel_id, account_id);


--
-- Name: channels channels_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.channels
    ADD CONSTRAINT channels_pkey PRIMARY KEY (channel_id);


--
-- Name: desks desks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.desks
    ADD CONSTRAINT desks_pkey PRIMARY KEY (uid);


--
-- Name: devices devices_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.devices
    ADD CONSTRAINT devices_pkey PRIMARY KEY (account_id, device_id);


--
-- Name: file_usage file_usage_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.file_usage
    ADD CONSTRAINT file_usage_pkey PRIMARY KEY (account_id);


--
-- Name: files files_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (file_key);


--
-- Name: invites invites_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.invites
    ADD CONSTRAINT invites_pkey PRIMARY KEY (invite_id);


--
-- Name: keys keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (key_id);


--
-- Name: pushes pushes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pushes
    ADD CONSTRAINT pushes_pkey PRIMARY KEY (push_id);


--
-- Name: questions questions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_pkey PRIMARY KEY (event_id);


--
-- Name: room_cards room_cards_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.room_cards
    ADD CONSTRAINT room_cards_pkey PRIMARY KEY (id);


--
-- Name: room_members room_members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.room_members
    ADD CONSTRAINT room_members_pkey PRIMARY KEY (cid, uid);


--
-- Name: room_messages room_messages_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.room_messages
    ADD CONSTRAINT room_messages_pkey PRIMARY KEY (cid, "position");


--
-- Name: room_uploads room_uploads_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.room_uploads
    ADD CONSTRAINT room_uploads_pkey PRIMARY KEY (upload_id);


--
-- Name: rooms rooms_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rooms
    ADD CONSTRAINT rooms_pkey PRIMARY KEY (cid);


--
-- Name: secrets secrets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (name);


--
-- Name: statements statements_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.statements
    ADD CONSTRAINT statements_pkey PRIMARY KEY (account_id, device_id);


--
-- Name: accounts_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX accounts_by_name ON public.accounts USING btree (name);


--
-- Name: channel_subscribers_by_account; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX channel_subscribers_by_account ON public.channel_subscribers USING btree (account_id);


--
-- Name: channels_by_owner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX channels_by_owner ON public.channels USING btree (account_id);


--
-- Name: desks_by_login; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX desks_by_login ON public.desks USING btree (login_digest);


--
-- Name: desks_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX desks_by_name ON public.desks USING btree (account_id, username);


--
-- Name: files_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX files_by_expiry ON public.files USING btree (expires_at);


--
-- Name: invites_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX invites_by_expiry ON public.invites USING btree (account_id, expires_at);


--
-- Name: invites_by_ticket; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX invites_by_ticket ON public.invites USING btree (ticket_hash);


--
-- Name: keys_by_device; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX keys_by_device ON public.keys USING btree (account_id, device_id);


--
-- Name: keys_by_digest; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX keys_by_digest ON public.keys USING btree (digest);


--
-- Name: keys_by_revocation; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX keys_by_revocation ON public.keys USING btree (revoked_at);


--
-- Name: pushes_by_position; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pushes_by_position ON public.pushes USING btree (account_id, "position");


--
-- Name: pushes_by_revision; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pushes_by_revision ON public.pushes USING btree (account_id, revision);


--
-- Name: pushes_by_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pushes_by_type ON public.pushes USING btree (account_id, type, "position");


--
-- Name: questions_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX questions_by_expiry ON public.questions USING btree (account_id, status, expires_at);


--
-- Name: questions_by_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX questions_by_key ON public.questions USING btree (account_id, idempotency_key);


--
-- Name: questions_by_push; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX questions_by_push ON public.questions USING btree (push_id);


--
-- Name: room_cards_by_ending; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX room_cards_by_ending ON public.room_cards USING btree (cid, ended, updated_at);


--
-- Name: room_cards_by_position; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX room_cards_by_position ON public.room_cards USING btree (cid, "position");


--
-- Name: room_members_by_uid; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX room_members_by_uid ON public.room_members USING btree (uid);


--
-- Name: room_messages_by_id; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX room_messages_by_id ON public.room_messages USING btree (message_id);


--
-- Name: room_uploads_by_message; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX room_uploads_by_message ON public.room_uploads USING btree (message_id, created_at);


--
-- Name: room_uploads_by_room; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX room_uploads_by_room ON public.room_uploads USING btree (cid);


--
-- Name: alert_targets alert_targets_account_id_device_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert_targets
    ADD CONSTRAINT alert_targets_account_id_device_id_fkey FOREIGN KEY (account_id, device_id) REFERENCES public.devices(account_id, device_id) ON DELETE CASCADE;


--
-- Name: alert_targets alert_targets_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert_targets
    ADD CONSTRAINT alert_targets_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: channel_subscribers channel_subscribers_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.channel_subscribers
    ADD CONSTRAINT channel_subscribers_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: channel_subscribers channel_subscribers_channel_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.channel_subscribers
    ADD CONSTRAINT channel_subscribers_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES public.channels(channel_id) ON DELETE CASCADE;


--
-- Name: channels channels_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.channels
    ADD CONSTRAINT channels_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: desks desks_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.desks
    ADD CONSTRAINT desks_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: devices devices_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.devices
    ADD CONSTRAINT devices_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: file_usage file_usage_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.file_usage
    ADD CONSTRAINT file_usage_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: files files_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: invites invites_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.invites
    ADD CONSTRAINT invites_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: keys keys_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: pushes pushes_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pushes
    ADD CONSTRAINT pushes_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: questions questions_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: questions questions_push_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_push_id_fkey FOREIGN KEY (push_id) REFERENCES public.pushes(push_id) ON DELETE CASCADE;


--
-- Name: room_cards room_cards_cid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.room_cards
    ADD CONSTRAINT room_cards_cid_fkey FOREIGN KEY (cid) REFERENCES public.rooms(cid);


--
-- Name: room_members room_members_cid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.room_members
    ADD CONSTRAINT room_members_cid_fkey FOREIGN KEY (cid) REFERENCES public.rooms(cid);


--
-- Name: room_messages room_messages_cid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.room_messages
    ADD CONSTRAINT room_messages_cid_fkey FOREIGN KEY (cid) REFERENCES public.rooms(cid);


--
-- Name: room_uploads room_uploads_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.room_uploads
    ADD CONSTRAINT room_uploads_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: room_uploads room_uploads_cid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.room_uploads
    ADD CONSTRAINT room_uploads_cid_fkey FOREIGN KEY (cid) REFERENCES public.rooms(cid);


--
-- Name: rooms rooms_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rooms
    ADD CONSTRAINT rooms_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- Name: statements statements_account_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.statements
    ADD CONSTRAINT statements_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(account_id);


--
-- PostgreSQL database dump complete
--


