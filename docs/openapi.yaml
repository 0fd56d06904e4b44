openapi: 3.1.0
info:
  title: Tarn's own routes
  version: "1"
  description: >-
    What Tarn serves beside Iceberg's REST protocol, OAuth's token endpoint and Google's APIs.
    `x-needs` is who may call a route, or the first permission that it asks for; security.md has
    the rest. Replies may gain fields.
  license: { name: Apache-2.0, identifier: Apache-2.0 }
servers:
  - url: http://127.0.0.1:8181
security:
  - token: []
paths:
  /healthz:
    get:
      operationId: getLiveness
      summary: Whether the process serves requests
      x-needs: public
      security: []
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /readyz:
    get:
      operationId: getReadiness
      summary: Whether it can read the store
      x-needs: public
      security: []
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      x-needs: signed-in
      responses:
        "200":
          description: Success
          content: { text/plain: {} }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/routes:
    get:
      operationId: listRoutes
      summary: Every route, with what it needs first
      x-needs: administrator
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [routes]
                properties:
                  routes: { type: array, items: { $ref: "#/components/schemas/Route" } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/session:
    get:
      operationId: getSession
      summary: Who is calling, and what this server is
      x-needs: signed-in
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [principal, administrator, default-project, runs-jobs, version]
                properties:
                  principal: { type: string }
                  administrator: { type: boolean }
                  default-project: { type: string }
                  runs-jobs: { type: boolean }
                  version: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/sign-in:
    get:
      operationId: listSignIns
      summary: Whether a token is needed, and the providers that the console offers
      x-needs: public
      security: []
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [required, issuers]
                properties:
                  required: { type: boolean }
                  issuers: { $ref: "#/components/schemas/Strings" }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/sign-in/begin:
    post:
      operationId: beginSignIn
      summary: Where to send a browser to sign in with OpenID Connect
      x-needs: public
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [issuer, redirect-uri]
              properties:
                issuer: { type: string }
                redirect-uri: { type: string }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [url, state, verifier]
                properties:
                  url: { type: string }
                  state: { type: string }
                  verifier: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/sign-in/finish:
    post:
      operationId: finishSignIn
      summary: Exchange the provider's code for its ID token
      x-needs: public
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [issuer, redirect-uri, code, verifier]
              properties:
                issuer: { type: string }
                redirect-uri: { type: string }
                code: { type: string }
                verifier: { type: string }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [token]
                properties:
                  token: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/tokens:
    post:
      operationId: issueToken
      summary: Issue a token, by default the caller's
      x-needs: administrator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                subject: { type: string }
                lifetime-seconds: { type: integer }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [token]
                properties:
                  token: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/links:
    post:
      operationId: issueLink
      summary: Issue the code of a link that signs in once
      x-needs: administrator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                subject: { type: string }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [code, lifetime-seconds]
                properties:
                  code: { type: string }
                  lifetime-seconds: { type: integer }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/signing-keys:rotate:
    post:
      operationId: rotateSigningKey
      summary: Sign tokens with a new key
      x-needs: administrator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                revoke: { type: boolean }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [id]
                properties:
                  id: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/authority:
    get:
      operationId: getAuthority
      summary: The certificate of Tarn's own authority
      x-needs: administrator
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [certificate]
                properties:
                  certificate: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/groups:
    get:
      operationId: listGroups
      summary: The groups and their members
      x-needs: administrator
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [groups]
                properties:
                  groups: { type: object, additionalProperties: { $ref: "#/components/schemas/Strings" } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/groups/{group}/members/{member}:
    parameters:
      - $ref: "#/components/parameters/group"
      - $ref: "#/components/parameters/member"
    put:
      operationId: addMember
      summary: Add a member to a group
      x-needs: administrator
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: removeMember
      summary: Remove one
      x-needs: administrator
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/audit:
    get:
      operationId: readAudit
      summary: A page of the audit log. Without a project, for the administrator.
      x-needs: logging.privateLogEntries.list
      parameters:
        - { name: project, in: query, schema: { type: string } }
        - { name: after, in: query, schema: { type: integer, format: int64 } }
        - { name: limit, in: query, schema: { type: integer } }
        - { name: newest-first, in: query, schema: { type: boolean } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [entries]
                properties:
                  entries: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/changes:
    get:
      operationId: readChanges
      summary: A page of the change feed. A cursor that is too old gets 410.
      x-needs: signed-in
      parameters:
        - { name: after, in: query, schema: { type: integer, format: int64 } }
        - { name: limit, in: query, schema: { type: integer } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [changes, next, latest]
                properties:
                  changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
                  next: { type: integer, format: int64 }
                  latest: { type: integer, format: int64 }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/backups:
    post:
      operationId: makeBackup
      summary: A backup of the store
      x-needs: administrator
      responses:
        "200":
          description: Success
          content: { application/vnd.sqlite3: {} }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/check:
    get:
      operationId: checkServer
      summary: Check the store
      x-needs: administrator
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [findings]
                properties:
                  findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/projects:
    get:
      operationId: listProjects
      summary: The projects
      x-needs: administrator
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [projects]
                properties:
                  projects: { type: array, items: { $ref: "#/components/schemas/Project" } }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: createProject
      summary: Create a project and its default catalog
      x-needs: administrator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id]
              properties:
                id: { type: string }
                warehouse: { type: string }
                allowed-locations: { $ref: "#/components/schemas/Strings" }
                case-insensitive: { type: boolean }
                storage: { type: object, additionalProperties: { type: string } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Catalog" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/projects/{project}:
    parameters:
      - $ref: "#/components/parameters/project"
    delete:
      operationId: deleteProject
      summary: Delete an empty project
      x-needs: administrator
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/projects/{project}/catalogs:
    parameters:
      - $ref: "#/components/parameters/project"
    get:
      operationId: listCatalogs
      summary: The project's catalogs
      x-needs: administrator
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [catalogs]
                properties:
                  catalogs: { type: array, items: { $ref: "#/components/schemas/Catalog" } }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: createCatalog
      summary: Create a catalog
      x-needs: administrator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: { type: string }
                warehouse: { type: string }
                allowed-locations: { $ref: "#/components/schemas/Strings" }
                case-insensitive: { type: boolean }
                storage: { type: object, additionalProperties: { type: string } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Catalog" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/projects/{project}/catalogs/{name}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/name"
    patch:
      operationId: updateCatalog
      summary: Change storage settings. An empty value removes one.
      x-needs: administrator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [storage]
              properties:
                storage: { type: object, additionalProperties: { type: string } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Catalog" } } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteCatalog
      summary: Delete an empty catalog
      x-needs: administrator
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/projects/{project}/accounts/{email}/secrets:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/email"
    post:
      operationId: createSecret
      summary: Make a client secret, which is shown only now
      x-needs: iam.serviceAccountKeys.create
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [client-id, client-secret, key-id]
                properties:
                  client-id: { type: string }
                  client-secret: { type: string }
                  key-id: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/projects/{project}/regions:
    parameters:
      - $ref: "#/components/parameters/project"
    get:
      operationId: listRegions
      summary: Where it has clusters, jobs or batches. The right to list any of them will do.
      x-needs: dataproc.clusters.list
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [regions]
                properties:
                  regions: { $ref: "#/components/schemas/Strings" }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/projects/{project}/clusters/{id}:openShell:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/id"
    post:
      operationId: openShell
      summary: What a cluster's shell runs with
      x-needs: administrator
      parameters:
        - { name: region, in: query, schema: { type: string } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [user, userId, groupId, folder, environment]
                properties:
                  user: { type: string }
                  userId: { type: integer }
                  groupId: { type: integer }
                  folder: { type: string }
                  environment: { type: object, additionalProperties: { type: string } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/search:
    parameters:
      - $ref: "#/components/parameters/prefix"
    get:
      operationId: search
      summary: Up to 1,000 names that contain a text, of those that the caller may see
      x-needs: signed-in
      parameters:
        - { name: text, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [matches, more]
                properties:
                  matches: { type: array, items: { $ref: "#/components/schemas/Match" } }
                  more: { type: boolean }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/check:
    parameters:
      - $ref: "#/components/parameters/prefix"
    get:
      operationId: checkCatalog
      summary: Check its warehouse, and a page of its tables and views
      x-needs: administrator
      parameters:
        - { name: from, in: query, schema: { type: integer, format: int64 } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [findings, checked]
                properties:
                  findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
                  checked: { type: integer }
                  next: { type: integer, format: int64 }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/dropped:
    parameters:
      - $ref: "#/components/parameters/prefix"
    get:
      operationId: listDropped
      summary: A page of what can be restored, newest first
      x-needs: signed-in
      parameters:
        - { name: from, in: query, schema: { type: integer, format: int64 } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [dropped]
                properties:
                  dropped: { type: array, items: { $ref: "#/components/schemas/Dropped" } }
                  next: { type: integer, format: int64 }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/dropped/{dropped}/restore:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/dropped"
    post:
      operationId: restoreDropped
      summary: Restore it, under its own name or the one given
      x-needs: bigquery.tables.delete
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                namespace: { $ref: "#/components/schemas/Strings" }
                name: { type: string }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Name" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/dropped/{dropped}:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/dropped"
    delete:
      operationId: forgetDropped
      summary: Make its drop final
      x-needs: bigquery.tables.delete
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/imports:
    parameters:
      - $ref: "#/components/parameters/prefix"
    get:
      operationId: listImports
      summary: What is imported and not handed over
      x-needs: administrator
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Imports" } } }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: importOne
      summary: Import a namespace, a table or a view
      x-needs: administrator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [kind, namespace]
              properties:
                kind: { enum: [namespace, table, view] }
                namespace: { $ref: "#/components/schemas/Strings" }
                name: { type: string }
                metadata-location: { type: string }
                properties: { type: object, additionalProperties: { type: string } }
                dry-run: { type: boolean }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [outcome, notes]
                properties:
                  outcome: { enum: [imported, followed, unchanged, ahead] }
                  notes: { $ref: "#/components/schemas/Strings" }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/imports/search:
    parameters:
      - $ref: "#/components/parameters/prefix"
    post:
      operationId: searchFolder
      summary: The newest metadata files in a folder, and its folders
      x-needs: administrator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [location]
              properties:
                location: { type: string }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [entries, problems, folders]
                properties:
                  entries: { type: array, items: { $ref: "#/components/schemas/FoundFile" } }
                  problems: { $ref: "#/components/schemas/Strings" }
                  folders: { $ref: "#/components/schemas/Strings" }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/imports/hand-over:
    parameters:
      - $ref: "#/components/parameters/prefix"
    post:
      operationId: handOver
      summary: Let Tarn delete the files of those named, or of all
      x-needs: administrator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                names: { $ref: "#/components/schemas/Strings" }
                all: { type: boolean }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Imports" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/outline:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    get:
      operationId: getOutline
      summary: Its metadata without logs or unreferenced snapshots, and up to 120 of the main branch's
      x-needs: bigquery.tables.get
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [metadata-location, metadata, snapshot-count, schemas-first-used-ms, sample]
                properties:
                  metadata-location: { type: string }
                  metadata: { type: object }
                  snapshot-count: { type: integer }
                  schemas-first-used-ms: { type: object, additionalProperties: { type: integer, format: int64 } }
                  sample: { type: array, items: { type: object, description: A snapshot as Iceberg writes it } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/snapshots:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    get:
      operationId: listSnapshots
      summary: A page of up to 1,000 snapshots, newest first
      x-needs: bigquery.tables.get
      parameters:
        - { name: before, in: query, schema: { type: integer, format: int64 } }
        - { name: limit, in: query, schema: { type: integer } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [snapshots, more]
                properties:
                  snapshots: { type: array, items: { type: object, description: A snapshot as Iceberg writes it } }
                  more: { type: boolean }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/rows:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    get:
      operationId: listRows
      summary: A page of rows, in the form of BigQuery's tabledata.list
      x-needs: bigquery.tables.get
      parameters:
        - { name: maxResults, in: query, schema: { type: integer } }
        - { name: startIndex, in: query, schema: { type: integer, format: int64 } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: formatOptions.timestampOutputFormat, in: query, schema: { enum: [FLOAT64, INT64, ISO8601_STRING] } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [schema, totalRows]
                properties:
                  schema: { type: object }
                  totalRows: { type: string }
                  rows: { type: array, items: { type: object } }
                  pageToken: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/health:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    get:
      operationId: getHealth
      summary: Its state, and what would help
      x-needs: bigquery.tables.get
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [figures, file-sizes, advice, policy]
                properties:
                  figures: { type: object, additionalProperties: { type: integer, format: int64 } }
                  file-sizes: { type: array, items: { $ref: "#/components/schemas/SizeBin" } }
                  advice: { type: array, items: { $ref: "#/components/schemas/Advice" } }
                  policy: { $ref: "#/components/schemas/UpkeepPolicy" }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/rollback:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    post:
      operationId: rollBack
      summary: Point the main branch at a snapshot, or at that of a time
      x-needs: bigquery.tables.get
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                snapshot-id: { type: integer, format: int64 }
                timestamp-ms: { type: integer, format: int64 }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [snapshot-id]
                properties:
                  snapshot-id: { type: integer, format: int64 }
                  previous-snapshot-id: { type: integer, format: int64 }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/upkeep/runs:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    get:
      operationId: listRuns
      summary: Its runs of upkeep, newest first
      x-needs: bigquery.tables.get
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [runs]
                properties:
                  runs: { type: array, items: { $ref: "#/components/schemas/Run" } }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: startRun
      summary: Start a run
      x-needs: bigquery.tables.get
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [task]
              properties:
                task: { enum: [compact, expire, clean] }
                dry-run: { type: boolean }
                no-writers: { type: boolean }
                settings: { type: object, additionalProperties: { type: integer, format: int64 } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Run" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/upkeep/runs/{run}:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
      - $ref: "#/components/parameters/run"
    get:
      operationId: getRun
      summary: One run
      x-needs: bigquery.tables.get
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Run" } } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: cancelRun
      summary: Stop it
      x-needs: bigquery.tables.updateData
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/projects/{project}/upkeep/policy:
    parameters:
      - $ref: "#/components/parameters/project"
    get:
      operationId: getProjectUpkeep
      summary: The upkeep policy in force
      x-needs: bigquery.tables.get
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/UpkeepPolicy" } } }
        default: { $ref: "#/components/responses/Error" }
    put:
      operationId: setProjectUpkeep
      summary: Set or remove its own
      x-needs: bigquery.tables.update
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewUpkeepPolicy" } } }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/upkeep/policy:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
    get:
      operationId: getNamespaceUpkeep
      summary: The upkeep policy in force
      x-needs: bigquery.tables.get
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/UpkeepPolicy" } } }
        default: { $ref: "#/components/responses/Error" }
    put:
      operationId: setNamespaceUpkeep
      summary: Set or remove its own
      x-needs: bigquery.tables.update
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewUpkeepPolicy" } } }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/upkeep/policy:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    get:
      operationId: getTableUpkeep
      summary: The upkeep policy in force
      x-needs: bigquery.tables.get
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/UpkeepPolicy" } } }
        default: { $ref: "#/components/responses/Error" }
    put:
      operationId: setTableUpkeep
      summary: Set or remove its own
      x-needs: bigquery.tables.update
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewUpkeepPolicy" } } }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/getIamPolicy:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
    post:
      operationId: getNamespacePolicy
      summary: Its own policy
      x-needs: bigquery.datasets.getIamPolicy
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Policy" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/setIamPolicy:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
    post:
      operationId: setNamespacePolicy
      summary: Replace it. A stale etag gets 409.
      x-needs: bigquery.datasets.setIamPolicy
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewPolicy" } } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Policy" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/testIamPermissions:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
    post:
      operationId: testNamespacePermissions
      summary: Those of the permissions that the caller has
      x-needs: signed-in
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Permissions" } } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Permissions" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/getIamPolicy:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    post:
      operationId: getTablePolicy
      summary: Its own policy
      x-needs: bigquery.tables.getIamPolicy
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Policy" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/setIamPolicy:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    post:
      operationId: setTablePolicy
      summary: Replace it. A stale etag gets 409.
      x-needs: bigquery.tables.setIamPolicy
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewPolicy" } } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Policy" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/testIamPermissions:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/table"
    post:
      operationId: testTablePermissions
      summary: Those of the permissions that the caller has
      x-needs: signed-in
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Permissions" } } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Permissions" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/views/{view}/getIamPolicy:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/view"
    post:
      operationId: getViewPolicy
      summary: Its own policy
      x-needs: bigquery.tables.getIamPolicy
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Policy" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/views/{view}/setIamPolicy:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/view"
    post:
      operationId: setViewPolicy
      summary: Replace it. A stale etag gets 409.
      x-needs: bigquery.tables.setIamPolicy
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewPolicy" } } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Policy" } } }
        default: { $ref: "#/components/responses/Error" }
  /admin/v1/catalogs/{prefix}/namespaces/{namespace}/views/{view}/testIamPermissions:
    parameters:
      - $ref: "#/components/parameters/prefix"
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/view"
    post:
      operationId: testViewPermissions
      summary: Those of the permissions that the caller has
      x-needs: signed-in
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Permissions" } } }
      responses:
        "200":
          description: Success
          content: { application/json: { schema: { $ref: "#/components/schemas/Permissions" } } }
        default: { $ref: "#/components/responses/Error" }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  parameters:
    group: { name: group, in: path, required: true, schema: { type: string } }
    member:
      name: member
      in: path
      required: true
      description: Such as user:ann@example.com
      schema: { type: string }
    project: { name: project, in: path, required: true, schema: { type: string } }
    name: { name: name, in: path, required: true, schema: { type: string } }
    email: { name: email, in: path, required: true, schema: { type: string } }
    id: { name: id, in: path, required: true, schema: { type: string } }
    prefix:
      name: prefix
      in: path
      required: true
      description: PROJECT for a project's default catalog, or PROJECT.CATALOG
      schema: { type: string }
    dropped: { name: dropped, in: path, required: true, schema: { type: integer, format: int64 } }
    namespace:
      name: namespace
      in: path
      required: true
      description: Its levels, joined by U+001F
      schema: { type: string }
    table: { name: table, in: path, required: true, schema: { type: string } }
    run: { name: run, in: path, required: true, schema: { type: integer, format: int64 } }
    view: { name: view, in: path, required: true, schema: { type: string } }
  responses:
    Error:
      description: A 4xx changed nothing. A 503 has Retry-After.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: { $ref: "#/components/schemas/Failure" }
  schemas:
    Strings: { type: array, items: { type: string } }
    Catalog:
      type: object
      required: [project, name, prefix, warehouse, allowed-locations, case-insensitive]
      properties:
        project: { type: string }
        name: { type: string }
        prefix: { type: string }
        warehouse: { type: string }
        allowed-locations: { $ref: "#/components/schemas/Strings" }
        case-insensitive: { type: boolean }
        storage: { type: object, additionalProperties: { type: string } }
    Name:
      type: object
      required: [namespace]
      properties:
        namespace: { $ref: "#/components/schemas/Strings" }
        name: { type: string }
    Match:
      type: object
      required: [kind, namespace]
      properties:
        kind: { enum: [namespace, table, view] }
        namespace: { $ref: "#/components/schemas/Strings" }
        name: { type: string }
    AuditEntry:
      type: object
      required: [id, time, principal, project, action, resource, outcome, detail]
      properties:
        id: { type: integer, format: int64 }
        time: { type: string, format: date-time }
        principal: { type: string }
        project: { type: string }
        action: { type: string }
        resource: { type: string }
        outcome: { enum: [ok, denied] }
        detail: { type: string }
    Change:
      type: object
      required: [cursor, time, action, catalog, namespace]
      properties:
        cursor: { type: integer, format: int64 }
        time: { type: string, format: date-time }
        action: { type: string }
        catalog: { type: string }
        namespace: { $ref: "#/components/schemas/Strings" }
        name: { type: string }
        to: { $ref: "#/components/schemas/Name" }
        metadata-location: { type: string }
    Dropped:
      type: object
      required: [id, kind, namespace, name, metadata-location, purge, dropped-by, dropped, expires]
      properties:
        id: { type: integer, format: int64 }
        kind: { enum: [table, view] }
        namespace: { $ref: "#/components/schemas/Strings" }
        name: { type: string }
        metadata-location: { type: string }
        purge: { type: boolean }
        dropped-by: { type: string }
        dropped: { type: string, format: date-time }
        expires: { type: string, format: date-time }
    Import:
      type: object
      required: [kind, name, dropped, imported, metadata-location]
      properties:
        kind: { enum: [table, view] }
        name: { type: string }
        dropped: { type: boolean }
        imported: { type: string, format: date-time }
        metadata-location: { type: string }
    Imports:
      type: object
      required: [imports]
      properties:
        imports: { type: array, items: { $ref: "#/components/schemas/Import" } }
    FoundFile:
      type: object
      required: [kind, uuid, metadata-location, updated-ms]
      properties:
        kind: { enum: [table, view] }
        uuid: { type: string }
        metadata-location: { type: string }
        updated-ms: { type: integer, format: int64 }
    Finding:
      type: object
      required: [subject]
      properties:
        subject: { type: string }
        problem: { type: string, description: What to fix }
    UpkeepPolicy:
      type: object
      required: [state, source, settings]
      properties:
        state: { enum: ["on", "off"] }
        source: { type: string }
        settings: { type: object, additionalProperties: { type: integer, format: int64 } }
    Run:
      type: object
      required: [id, task, state, dry-run, started-by, started, figures, notes]
      properties:
        id: { type: integer, format: int64 }
        task: { enum: [compact, expire, clean] }
        state: { enum: [running, done, failed] }
        dry-run: { type: boolean }
        started-by: { type: string }
        started: { type: string, format: date-time }
        ended: { type: string, format: date-time }
        error: { type: string }
        figures: { type: object, additionalProperties: { type: integer, format: int64 } }
        notes: { $ref: "#/components/schemas/Strings" }
    Advice:
      type: object
      required: [task, reason]
      properties:
        task: { type: string }
        reason: { type: string }
    SizeBin:
      type: object
      required: [from-bytes, files]
      properties:
        from-bytes: { type: integer, format: int64 }
        files: { type: integer, format: int64 }
    Binding:
      type: object
      required: [role, members]
      properties:
        role: { type: string }
        members: { $ref: "#/components/schemas/Strings" }
    Policy:
      type: object
      properties:
        version: { type: integer }
        etag: { type: string }
        bindings: { type: array, items: { $ref: "#/components/schemas/Binding" } }
    Permissions:
      type: object
      required: [permissions]
      properties:
        permissions: { $ref: "#/components/schemas/Strings" }
    Project:
      type: object
      required: [id]
      properties:
        id: { type: string }
    Route:
      type: object
      required: [method, pattern, needs]
      properties:
        method: { type: string }
        pattern: { type: string }
        needs: { type: string }
    Failure:
      type: object
      required: [message, code]
      properties:
        message: { type: string }
        code: { type: integer }
        type: { type: string }
        status: { type: string }
    NewUpkeepPolicy:
      type: object
      required: [state]
      properties:
        state: { enum: ["on", "off", inherit] }
        settings: { type: object, additionalProperties: { type: integer, format: int64 } }
    NewPolicy:
      type: object
      required: [policy]
      properties:
        policy: { $ref: "#/components/schemas/Policy" }
