openapi: 3.1.0
info:
  title: Berth
  version: '1'
  description: >-
    Submit steps to a placement scheduler, and read its pools. Any scheduler answers for every pool.
    Later releases may add routes, fields and words, and take none away.
servers: [{url: .}]
security: [{}, {token: []}]
tags: [{name: Steps}, {name: Pools}, {name: History}, {name: Operations}]
paths:
  /v1/steps:
    post:
      operationId: submitStep
      tags: [Steps]
      summary: Submit one step, and wait for its result
      description: >-
        The body is one document of a step file, of 4 MiB at most. The answer is the line that
        `berth apply --json` prints. With an `id`, sending the step again within 24 hours is harmless.
        The examples keep to a pool of their own.
      parameters:
        - {name: pool, in: query, schema: {type: string, default: default}, description: For a step that names none.}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Step'}
            example:
              pool: example
              nodes: [{name: a, capacity: {cpu: 4, memory: 16Gi}}]
              workloads: [{name: web, instances: 2, demand: {cpu: 1, memory: 4Gi}}]
          application/yaml:
            schema: {$ref: '#/components/schemas/Step'}
            example: '{pool: example, workloads: [{name: web, instances: 3}]}'
      responses:
        '200':
          description: Accepted, and committed to the journal.
          content: {application/json: {schema: {$ref: '#/components/schemas/StepResult'}}}
        '422':
          description: Refused, so nothing changed. The cause is in refused.
          content: {application/json: {schema: {$ref: '#/components/schemas/StepResult'}}}
        '500':
          description: A fault in Berth. If the step reached its pool, fault says how much of it stands.
          content:
            application/json:
              schema: {oneOf: [{$ref: '#/components/schemas/StepResult'}, {$ref: '#/components/schemas/Error'}]}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools:
    get:
      operationId: listPools
      tags: [Pools]
      summary: List the pools of all schedulers
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/search'
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Pools'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}:
    get:
      operationId: getPool
      tags: [Pools]
      summary: A pool's totals
      parameters:
        - $ref: '#/components/parameters/pool'
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Pool'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}/nodes:
    get:
      operationId: listNodes
      tags: [Pools]
      summary: List nodes, with their use
      parameters:
        - $ref: '#/components/parameters/pool'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/search'
        - {name: state, in: query, schema: {type: string}, description: 'Only those with this mode or liveness, such as drain or lost.'}
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Nodes'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}/workloads:
    get:
      operationId: listWorkloads
      tags: [Pools]
      summary: List workloads, with where they run and why they wait
      parameters:
        - $ref: '#/components/parameters/pool'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/search'
        - {name: waiting, in: query, schema: {type: boolean, default: false}, description: Only those that wait.}
        - {name: state, in: query, schema: {type: string}, description: 'Only those with an instance in this state, such as stuck.'}
        - {name: node, in: query, schema: {type: string}, description: Only those with an instance on this node.}
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Workloads'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}/groups:
    get:
      operationId: listGroups
      tags: [Pools]
      summary: List groups, with quota and use
      parameters:
        - $ref: '#/components/parameters/pool'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/search'
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Groups'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}/decisions:
    get:
      operationId: listLatestDecisions
      tags: [Pools]
      summary: The latest 100 decisions, newest first
      description: Only those since the present scheduler took the pool on. The history has them all.
      parameters:
        - $ref: '#/components/parameters/pool'
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Decisions'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}/workloads/{workload}/why:
    get:
      operationId: why
      tags: [History]
      summary: Why a workload waits, or last started or stopped
      parameters:
        - $ref: '#/components/parameters/pool'
        - {name: workload, in: path, required: true, schema: {type: string}}
        - {name: instance, in: query, schema: {type: integer}, description: 'Default: one that waits, else the one decided on last.'}
        - {name: at, in: query, schema: {type: string}, description: 'A moment to ask as of. The number of a start or a stop picks that decision.'}
        - {name: not, in: query, schema: {type: string}, description: 'A node to set against the chosen one.'}
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Explanation'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}/forecast:
    get:
      operationId: getForecast
      tags: [History]
      summary: When the waiting workloads are expected to start
      parameters:
        - $ref: '#/components/parameters/pool'
        - {name: workload, in: query, schema: {type: array, items: {type: string}}, description: 'Only these. Default: all that wait.'}
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Forecasts'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}/history:
    get:
      operationId: listHistory
      tags: [History]
      summary: What happened, with the input behind it
      parameters:
        - $ref: '#/components/parameters/pool'
        - {name: workload, in: query, schema: {type: string}, description: 'Only what happened to this workload.'}
        - {name: node, in: query, schema: {type: string}, description: 'Only what happened on this node.'}
        - $ref: '#/components/parameters/since'
        - $ref: '#/components/parameters/until'
        - {name: search, in: query, schema: {type: string}, description: 'Only events with each of these words, such as eviction or an author.'}
        - {name: order, in: query, schema: {type: string, enum: [oldest, newest], default: oldest}, description: 'Which come first.'}
        - $ref: '#/components/parameters/limit'
        - {name: after, in: query, schema: {type: string}, description: 'The next of the page before.'}
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/History'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}/timeline:
    get:
      operationId: getTimeline
      tags: [History]
      summary: Where each instance ran, for the latest 5,000 decisions of some time
      parameters:
        - $ref: '#/components/parameters/pool'
        - $ref: '#/components/parameters/since'
        - $ref: '#/components/parameters/until'
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Timeline'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/pools/{pool}/what-if:
    get:
      operationId: whatIf
      tags: [History]
      summary: Decide history again with something changed, and compare
      parameters:
        - $ref: '#/components/parameters/pool'
        - {name: set, in: query, schema: {type: array, items: {type: string}}, description: 'A setting to hold at a value, such as preemption=false.'}
        - {name: without, in: query, schema: {type: array, items: {type: integer}}, description: 'The sequence number of an input to leave out.'}
        - {name: with, in: query, schema: {type: array, items: {type: string}}, description: 'Steps to add, in YAML or JSON.'}
        - {name: from, in: query, schema: {type: string}, description: 'A moment before which all stays as it was.'}
        - {name: workload, in: query, schema: {type: string}, description: 'Compare only what happens to this workload.'}
      responses:
        '200':
          description: The answer.
          content: {application/json: {schema: {$ref: '#/components/schemas/Comparison'}}}
        default: {$ref: '#/components/responses/Error'}
  /metrics:
    get:
      operationId: getMetrics
      tags: [Operations]
      summary: Metrics in Prometheus's text format
      responses:
        '200': {description: This scheduler's series., content: {text/plain: {}}}
  /health:
    get:
      operationId: getHealth
      tags: [Operations]
      summary: Whether the scheduler is free of a fatal failure
      security: []
      responses:
        '200': {description: It is., content: {text/plain: {}}}
        '503': {description: Why it is not., content: {text/plain: {}}}
  /ready:
    get:
      operationId: getReadiness
      tags: [Operations]
      summary: Whether the scheduler is deciding
      security: []
      responses:
        '200': {description: It is., content: {text/plain: {}}}
        '503': {description: Why it is not., content: {text/plain: {}}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed if the scheduler was given one.}
  parameters:
    pool: {name: pool, in: path, required: true, schema: {type: string}, example: default}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    after: {name: after, in: query, schema: {type: string}, description: Only names that sort after this one.}
    prefix: {name: prefix, in: query, schema: {type: string}, description: Only names that begin with this.}
    search: {name: search, in: query, schema: {type: string}, description: 'Only names that have each of these words, in any case.'}
    since: {name: since, in: query, schema: {type: string}, description: 'A moment: a sequence number, a time, or an age such as 2h.'}
    until: {name: until, in: query, schema: {type: string, default: now}, description: A moment.}
  responses:
    Error:
      description: >-
        400 unreadable, 401 no token or a wrong one, 403 another origin or host name, 404 no such pool, workload, node
        or entry, 413 too large, 415 neither JSON nor YAML, 422 the journal cannot answer that, 502 Kafka or another
        scheduler failed, 503 try again, or the pool is suspended, or the question is past a limit,
        504 the step is queued and not yet decided.
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
  schemas:
    Step:
      type: object
      description: One document of a step file. docs/step-files.md has the defaults, and the forms of values.
      properties:
        pool: {type: string}
        id: {type: string, description: 'Makes the step safe to send twice.'}
        by: {type: string, description: 'Its author.'}
        note: {type: string, description: 'Its purpose.'}
        policy: {$ref: '#/components/schemas/StepPolicy', description: 'Changes the keys given.'}
        nodes: {type: array, items: {$ref: '#/components/schemas/StepNode'}, description: 'Adds nodes, or changes the fields given.'}
        reservations: {type: array, items: {$ref: '#/components/schemas/StepReservation'}, description: 'Adds reservations, or replaces them whole.'}
        workloads: {type: array, items: {$ref: '#/components/schemas/StepWorkload'}, description: 'Adds workloads, or replaces them whole.'}
        patch: {type: array, items: {$ref: '#/components/schemas/StepWorkload'}, description: 'Changes the fields given. Maps and run merge by key, and null brings back a default.'}
        remove: {$ref: '#/components/schemas/StepRemoval'}
        stop: {type: array, items: {type: string}, description: 'Workloads.'}
        start: {type: array, items: {type: string}, description: 'Workloads.'}
        cancel: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has the workload and the instance of a job.'}
        attributes: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has a node or a workload and a name, and may have value and forever.'}
        move: {type: array, items: {$ref: '#/components/schemas/StepMove'}}
        clear: {type: array, items: {type: string}, description: 'Workloads whose failures are to be forgotten.'}
        fencing: {type: array, items: {type: object, additionalProperties: true}, description: 'Tries to switch nodes off, as a fencer sends them. Each has a node and a stage.'}
        lost: {type: array, items: {type: string}, description: 'Nodes without a lease that are out of touch.'}
        fenced: {type: array, items: {type: string}, description: 'Nodes that are surely off.'}
        acks: {type: array, items: {$ref: '#/components/schemas/StepAck'}}
        rebalance: {type: object, additionalProperties: true, description: 'With maxMoves, or empty.'}
        expect: {type: object, additionalProperties: true, description: 'Only refused is heeded here.'}
    StepAmounts: {type: object, additionalProperties: {type: [number, string]}, description: 'By name, as in {cpu: 4, memory: 16Gi}.'}
    StepNode:
      type: object
      required: [name]
      properties:
        name: {type: string}
        capacity: {$ref: '#/components/schemas/StepAmounts'}
        reserved: {$ref: '#/components/schemas/StepAmounts'}
        overcommit: {$ref: '#/components/schemas/StepAmounts'}
        labels: {type: object, additionalProperties: {type: string}}
        metrics: {$ref: '#/components/schemas/StepAmounts'}
        accepts: {type: string, description: 'An expression that a workload must pass.'}
        mode: {type: string, description: 'active, cordon, evacuate, drain or frozen.'}
        confirms: {type: boolean}
        lease: {type: string, description: 'A duration, such as 30s.'}
        devices: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has an id and a capacity, and may have count, labels and broken.'}
        brokenDevices: {type: array, items: {type: string}, description: 'Their ids.'}
    StepReservation:
      type: object
      required: [name, nodes, from, until]
      properties:
        name: {type: string}
        nodes: {type: [array, string], items: {type: string}, description: 'Their names, or an expression.'}
        from: {type: string, description: 'A time with its zone, as is until.'}
        until: {type: string}
        every: {type: string, description: 'A duration, after which the window repeats.'}
        for: {type: string, description: 'The group that may use the nodes meanwhile.'}
    StepWorkload:
      type: object
      required: [name]
      properties:
        name: {type: string}
        demand: {$ref: '#/components/schemas/StepAmounts', description: 'For each instance.'}
        labels: {type: object, additionalProperties: {type: string}}
        kind: {type: string, description: 'service or job.'}
        duration: {type: string}
        timeLimit: {type: string, description: 'How long an instance of a job may run.'}
        notBefore: {type: string, description: 'A time with its zone.'}
        instances: {type: [number, string], description: 'A number, or all.'}
        perNode: {$ref: '#/components/schemas/StepAmounts'}
        maxPerNode: {type: integer}
        spread: {type: string, description: 'node, or a node label.'}
        within: {type: string, description: 'A node label, on one value of which all its instances run.'}
        gang: {type: boolean}
        only: {type: array, items: {type: string}, description: 'Nodes.'}
        never: {type: array, items: {type: string}, description: 'Nodes.'}
        require: {type: string, description: 'An expression that a node must pass.'}
        requireDevice: {type: object, additionalProperties: {type: string}, description: 'By dimension, an expression that its devices must pass.'}
        prefer: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has a score, and a node or a where.'}
        with: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has a workload or labels, and may have role, by, score and pulls.'}
        apart: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has a workload or labels, and may have role, by and score.'}
        after: {type: array, items: {type: [string, object]}, description: 'Workloads that must run, or have finished, first.'}
        promote: {type: object, additionalProperties: true, description: 'Makes primaries. It may have count, score, with and after.'}
        migrate: {type: boolean}
        priority: {type: integer}
        stickiness: {type: [number, string]}
        preemptible: {type: boolean}
        group: {type: string}
        user: {type: string}
        counters: {$ref: '#/components/schemas/StepAmounts'}
        stopped: {type: boolean}
        frozen: {type: boolean}
        runningOn: {type: array, items: {type: string}, description: 'The nodes where its instances already run.'}
        promotedOn: {type: array, items: {type: string}, description: 'Those of runningOn where it is a primary already.'}
        maxUnavailable: {type: integer}
        maxSurge: {type: integer}
        minReady: {type: string}
        maxFailures: {type: integer}
        failureTimeout: {type: string}
        startFailureIsFatal: {type: boolean}
        retries: {type: integer}
        ifNodeLost: {type: string}
        run: {type: object, additionalProperties: true, description: 'A command with env and cwd, an ocf with params, timeouts and intervals, or a systemd unit.'}
    StepPolicy:
      type: object
      properties:
        strategy: {type: string, description: 'spread, pack or fit.'}
        weighers: {type: object, additionalProperties: true}
        stickiness: {type: [number, string]}
        preemption: {type: boolean}
        repack: {type: boolean}
        reclaim: {type: boolean}
        paused: {type: boolean}
        overcommit: {$ref: '#/components/schemas/StepAmounts'}
        holdAfter: {type: string}
        ackTimeout: {type: string}
        maxLostShare: {type: number}
        ifNodeLost: {type: string}
        groups: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has a name, and may have quota, share, limit, acceptSurplus and autoregroup. A quota or limit is a number, or a map by dimension.'}
        quotaDimension: {type: string}
        quotaNodes: {type: string}
        oversubscribe: {type: boolean}
        groupOrder: {type: string}
        halfLife: {type: string}
        userFactors: {$ref: '#/components/schemas/StepAmounts'}
        counters: {$ref: '#/components/schemas/StepAmounts'}
    StepRemoval:
      type: object
      properties:
        workloads: {type: array, items: {type: string}}
        nodes: {type: array, items: {type: string}}
        reservations: {type: array, items: {type: string}}
        pool: {type: boolean, description: 'Only an empty pool can go.'}
    StepMove:
      type: object
      required: [workload]
      properties:
        workload: {type: string}
        instance: {type: integer}
        to: {type: string}
    StepAck:
      type: object
      required: [workload, outcome]
      properties:
        workload: {type: string}
        instance: {type: integer}
        outcome: {type: string}
        generation: {type: integer}
        node: {type: string}
        cause: {type: string}
        output: {type: string}
        hard: {type: boolean}
    Amounts: {type: object, additionalProperties: {type: number}, description: Whole units by dimension.}
    TimedDecision:
      allOf:
        - $ref: '#/components/schemas/Decision'
        - {type: object, required: [time], properties: {time: {type: string, format: date-time}}}
    StepResult:
      type: object
      required: [file, step, line, pool, id, refused, fault, warnings, groups, decisions, failures, ok]
      properties:
        file: {type: string, description: 'Always body.'}
        step: {type: integer, description: 'Always 1.'}
        line: {type: integer, description: 'Where the step begins.'}
        pool: {type: string}
        id: {type: [string, 'null'], description: 'The step''s own id, if it gave one.'}
        refused: {type: [string, 'null'], description: 'Why the step changed nothing.'}
        fault: {type: [string, 'null'], description: 'Why the scheduler gave the step up, and how much of it stands.'}
        warnings: {type: array, items: {type: string}}
        groups: {type: array, items: {$ref: '#/components/schemas/GroupAfterStep'}}
        decisions: {type: array, items: {$ref: '#/components/schemas/Decision'}}
        moreDecisions: {type: integer, description: 'How many follow the 10,000 that are listed. Absent if none do.'}
        failures: {type: array, items: {type: string}, description: 'Empty, as only berth simulate checks expect.'}
        ok: {type: boolean, description: 'False for a fault, and for a refusal that expect.refused does not foresee.'}
    GroupAfterStep:
      type: object
      required: [name, key, quota, inUse, waiting]
      properties:
        name: {type: string}
        key: {type: number}
        quota: {type: number}
        inUse: {type: number}
        waiting: {type: number}
    Decision:
      type: object
      required: [seq, action, workload, reason]
      properties:
        seq: {type: integer, format: int64, description: 'Its entry in the journal. A start''s is its generation.'}
        action: {type: string, description: 'start, stop, promote, demote or wait.'}
        workload: {type: string}
        instance: {type: integer, description: 'Absent for a wait, as is node.'}
        node: {type: string}
        reason: {type: string, description: 'Such as requested, drained, preempted or no-room.'}
        from: {type: string, description: 'For the start of a move, the node that was left.'}
        to: {type: string, description: 'For the stop of a move, the node that comes next.'}
        for: {type: string, description: 'The workload that gets the room.'}
        live: {type: boolean, description: 'True for a live migration.'}
        devices: {type: array, items: {type: string}, description: 'For a start, the ids of the devices that it gets. Absent for none.'}
    Pools:
      type: object
      required: [pools, next]
      properties:
        pools: {type: array, items: {$ref: '#/components/schemas/ListedPool'}}
        next: {type: [string, 'null'], description: 'Give it as after for the next page. Null on the last.'}
    ListedPool:
      type: object
      required: [pool, seq, scheduler, suspended]
      properties:
        pool: {type: string}
        seq: {type: integer, format: int64, description: 'The pool''s latest journal entry.'}
        scheduler: {type: string, description: 'The host and port of the scheduler that decides it.'}
        suspended: {type: boolean, description: 'Whether it waits for a later release than that scheduler''s.'}
    Pool:
      type: object
      required: [pool, seq, version, time, paused, braked, givenUp, limit, used, nodesByLiveness, placed, waitingByReason, backlog, hold,
        holds, reservations, states, suspectNodes, missingPrimaries, awaitingFenceByCause, awaitingFence, fenceFailingNodes, devicesByState]
      properties:
        pool: {type: string}
        seq: {type: integer, format: int64, description: 'The pool''s latest journal entry.'}
        time: {type: string, format: date-time, description: 'That entry''s.'}
        version: {type: integer, description: 'Of its rules and formats. An earlier release leaves it alone.'}
        paused: {type: boolean}
        braked: {type: boolean, description: 'Whether the brake on mass loss is on.'}
        givenUp: {type: boolean, description: 'Whether a pass did not settle, and is the latest or left a workload in quarantine.'}
        limit: {$ref: '#/components/schemas/Amounts', description: 'Summed over the nodes, as is used.'}
        used: {$ref: '#/components/schemas/Amounts'}
        nodesByLiveness: {type: object, additionalProperties: {type: integer}, description: 'How many are live, silent and lost.'}
        placed: {type: integer, description: 'Instances that have a node.'}
        waitingByReason: {type: object, additionalProperties: {type: integer}, description: 'Instances that wait. Those of a paused pool or a frozen workload are under none.'}
        backlog: {type: integer, format: int64, description: 'Inputs that the pool has read and is not done with.'}
        hold: {oneOf: [{$ref: '#/components/schemas/Hold'}, {type: 'null'}], description: 'The first of holds.'}
        holds: {type: array, items: {$ref: '#/components/schemas/Hold'}, description: 'At most one for each group, the oldest first.'}
        reservations: {type: array, items: {$ref: '#/components/schemas/Reservation'}}
        states: {$ref: '#/components/schemas/States', description: 'Without waiting, for which there is waitingByReason.'}
        suspectNodes: {type: integer, description: 'Nodes that are used only when no other fits.'}
        missingPrimaries: {type: integer, description: 'Primaries that are asked for, and are not confirmed or are on a lost node.'}
        awaitingFenceByCause: {type: object, additionalProperties: {type: integer}, description: 'Copies that wait for their node to be fenced, under lost, brake and stuck.'}
        awaitingFence: {type: array, items: {$ref: '#/components/schemas/FenceNotice'}, description: 'Of the first 100 such nodes.'}
        fenceFailingNodes: {type: integer, description: 'Nodes that work waits for, and that a fencer has failed to switch off.'}
        devicesByState: {type: object, additionalProperties: {type: integer}, description: 'How many devices are unused, used and broken.'}
    States:
      type: object
      additionalProperties: {type: integer}
      description: >-
        Instances by state, each counted once: running (confirmed, and on a node that is not lost), waiting, withheld,
        starting, unstable, backing-off, stopping, stuck, unknown, failed, finished and cancelled.
    FenceNotice:
      type: object
      required: [node, cause, instances, workloads, step, message]
      properties:
        node: {type: string}
        cause: {type: string, description: 'lost, brake or stuck.'}
        instances: {type: integer}
        workloads: {type: array, items: {type: string}, description: 'The first 10.'}
        step: {type: string, description: 'The step to send, in YAML, once the host is surely off.'}
        message: {type: string, description: 'All that in words.'}
    Hold:
      type: object
      required: [workload, instance, nodes, group, from]
      properties:
        workload: {type: string}
        instance: {type: integer}
        nodes: {type: array, items: {type: string}, description: 'Where room is kept for it.'}
        group: {type: string, description: 'In lower case. The root is <none>.'}
        from: {type: [string, 'null'], format: date-time, description: 'When the limits let it start. Null if work in its way has none.'}
    Reservation:
      type: object
      required: [name, nodes, where, from, until, open, every, for, setBy]
      properties:
        name: {type: string}
        nodes: {type: [array, 'null'], items: {type: string}, description: 'Null if it has an expression.'}
        where: {type: [string, 'null'], description: 'That expression.'}
        from: {type: string, format: date-time, description: 'Of its present or next window, as is until.'}
        until: {type: string, format: date-time}
        open: {type: boolean}
        every: {type: [string, 'null']}
        for: {type: [string, 'null']}
        setBy: {type: [string, 'null'], description: 'The id of the request that last changed it.'}
    Forecasts:
      type: object
      required: [pool, seq, workloads]
      properties:
        pool: {type: string}
        seq: {type: integer, format: int64, description: 'The journal entry from which the pool was run forward.'}
        workloads: {type: object, additionalProperties: {$ref: '#/components/schemas/Forecast'}, description: 'By name.'}
    Forecast:
      type: object
      required: [outcome, from, start, node, until, cause, assumed]
      properties:
        outcome: {type: string, description: 'starts, blocked or gave-up.'}
        from: {type: string, format: date-time, description: 'When the run began.'}
        start: {type: [string, 'null'], format: date-time, description: 'Of the first of its waiting instances.'}
        node: {type: [string, 'null']}
        until: {type: string, format: date-time, description: 'How far the run went.'}
        cause: {type: [string, 'null'], description: 'What still keeps it waiting once no job is left to end.'}
        assumed: {type: array, items: {type: string}}
    Nodes:
      type: object
      required: [pool, seq, nodes, next]
      properties:
        pool: {type: string}
        seq: {type: integer, format: int64, description: 'The pool''s latest journal entry.'}
        nodes: {type: array, items: {$ref: '#/components/schemas/Node'}}
        next: {type: [string, 'null'], description: 'Give it as after for the next page. Null on the last.'}
    Node:
      type: object
      required: [node, mode, liveness, limit, used, instances, abilities, leaving, suspect, awaitingFence, attributes, fencing, fenced, devices]
      properties:
        node: {type: string}
        mode: {type: string, description: 'active, cordon, evacuate, drain or frozen.'}
        liveness: {type: string, description: 'live, silent or lost.'}
        limit: {$ref: '#/components/schemas/Amounts'}
        used: {$ref: '#/components/schemas/Amounts'}
        instances: {type: integer, description: 'Those that are placed there or have a copy that may still run there, each once.'}
        abilities: {type: array, items: {type: string}, description: 'What its host can do, such as command, fence, migrate and ocf.'}
        leaving: {type: integer, description: 'Those of its instances that have no place there.'}
        suspect: {oneOf: [{$ref: '#/components/schemas/Suspect'}, {type: 'null'}]}
        awaitingFence: {type: array, items: {$ref: '#/components/schemas/FenceWait'}}
        attributes: {$ref: '#/components/schemas/Attributes'}
        fencing: {oneOf: [{$ref: '#/components/schemas/LastFenceTry'}, {type: 'null'}]}
        fenced: {type: boolean, description: 'Whether it is known to be off, and has not come back. Its liveness is then lost.'}
        devices: {type: array, items: {$ref: '#/components/schemas/Device'}}
    Device:
      type: object
      required: [id, broken, limit, used, instances, tenants]
      properties:
        id: {type: string}
        broken: {type: boolean}
        limit: {$ref: '#/components/schemas/Amounts', description: 'With overcommit, and as if it were not broken.'}
        used: {$ref: '#/components/schemas/Amounts', description: 'A device that is taken whole is used up to its limit.'}
        instances: {type: integer, description: 'How many have it, or are to.'}
        tenants: {type: array, items: {$ref: '#/components/schemas/Tenant'}, description: 'Those instances. A node names at most 256 in all.'}
    Tenant:
      type: object
      required: [workload, instance, takes, tenure]
      properties:
        workload: {type: string}
        instance: {type: integer}
        takes: {$ref: '#/components/schemas/Amounts'}
        tenure: {type: string, description: 'staying, coming (it has only its place there) or leaving (it has only a copy there).'}
    LastFenceTry:
      type: object
      description: Work waits for the node to be fenced, and a fencer has tried.
      required: [last, at, failing]
      properties:
        last: {type: object, additionalProperties: true, description: 'The latest try: its node, stage, fencer, device, timeout and cause.'}
        at: {type: string, format: date-time}
        failing: {type: boolean, description: 'Whether a fencer has run out of devices, and none has succeeded since.'}
    Attributes: {type: object, additionalProperties: {type: string}, description: 'What resource agents and steps have written, by name.'}
    Suspect:
      type: object
      description: The node is used only when no other fits.
      required: [failed, until]
      properties:
        failed: {type: array, items: {type: string}, description: 'The instances that failed there with no success between.'}
        until: {type: string, format: date-time, description: 'Unless something succeeds there first.'}
    FenceWait:
      type: object
      description: Copies that wait for the node to be fenced.
      required: [cause, instances, workloads, moreWorkloads]
      properties:
        cause: {type: string, description: 'lost, brake or stuck.'}
        instances: {type: integer}
        workloads: {type: array, items: {type: string}, description: 'The first 10.'}
        moreWorkloads: {type: integer}
    Workloads:
      type: object
      required: [pool, seq, workloads, next]
      properties:
        pool: {type: string}
        seq: {type: integer, format: int64, description: 'The pool''s latest journal entry.'}
        workloads: {type: array, items: {$ref: '#/components/schemas/Workload'}}
        next: {type: [string, 'null'], description: 'Give it as after for the next page. Null on the last.'}
    Workload:
      type: object
      required: [workload, kind, status, frozen, ownPriority, demand, running, promoted, waiting, withheld, stuck, finished, waitReason, quarantine,
        states, notRunning, lastFailure, bans, failedJobs, attributes, devices]
      properties:
        workload: {type: string}
        kind: {type: string, description: 'service or job.'}
        status: {type: string, description: 'active, stopped or leaving.'}
        frozen: {type: boolean}
        ownPriority: {type: integer, description: 'As it was set. It may inherit a higher one.'}
        demand: {$ref: '#/components/schemas/Amounts', description: 'Of each instance.'}
        running: {type: array, items: {type: string}, description: 'The node of each instance whose state is running, in the order of their numbers.'}
        promoted: {type: [array, 'null'], items: {type: string}, description: 'The node of each confirmed primary, lost or not. Null without promote.'}
        waiting: {type: integer, description: 'Instances that have no place, also while their last copy stops.'}
        withheld: {type: integer, description: 'Instances that have a place, and whose start waits for hosts.'}
        stuck: {type: integer, description: 'Copies that could not be stopped.'}
        finished: {type: integer}
        waitReason: {type: [string, 'null'], description: 'not-before, dependency, no-node, counter, quota, reserved, no-room, held, gang or fault.'}
        quarantine: {type: string, description: 'none, unmoved or frozen.'}
        states: {$ref: '#/components/schemas/States'}
        notRunning: {type: array, items: {$ref: '#/components/schemas/NotRunning'}, description: 'Its other instances that have a copy or a place.'}
        lastFailure: {oneOf: [{$ref: '#/components/schemas/LastFailure'}, {type: 'null'}]}
        bans: {type: array, items: {$ref: '#/components/schemas/Ban'}, description: 'Those that alone keep its waiting instances off a node.'}
        failedJobs: {type: array, items: {$ref: '#/components/schemas/FailedJob'}, description: 'Those that it waits for in vain.'}
        attributes: {$ref: '#/components/schemas/Attributes'}
        devices: {type: array, items: {$ref: '#/components/schemas/InstanceDevices'}, description: 'Its instances that have any.'}
    InstanceDevices:
      type: object
      required: [instance, node, ids]
      properties:
        instance: {type: integer}
        node: {type: string}
        ids: {type: array, items: {type: string}, description: 'The devices of its copy, or else of its place.'}
    NotRunning:
      type: object
      required: [instance, node, state]
      properties:
        instance: {type: integer}
        node: {type: string, description: 'That of its copy, or else of its place.'}
        state: {type: string}
    LastFailure:
      type: object
      description: A failure, or a stop that got stuck. An instance that has not recovered comes before one that has.
      required: [instance, node, time, stuck, failures, inARow, cause, output]
      properties:
        instance: {type: integer}
        node: {type: string}
        time: {type: string, format: date-time}
        stuck: {type: boolean, description: 'Whether the instance is stuck now.'}
        failures: {type: integer, description: 'How often the instance has failed.'}
        inARow: {type: integer, description: 'How often since it last stayed up.'}
        cause: {type: [string, 'null'], description: 'As its host gave it. Escape it, and the output, before showing them.'}
        output: {type: [string, 'null'], description: 'The end of what the copy wrote.'}
    Ban:
      type: object
      required: [node, until]
      properties:
        node: {type: string}
        until: {type: string, format: date-time}
    FailedJob:
      type: object
      required: [job, timedOut, cancelled]
      properties:
        job: {type: string}
        timedOut: {type: boolean}
        cancelled: {type: boolean, description: 'If neither, it was given up.'}
    Groups:
      type: object
      required: [pool, seq, dimension, groups, next]
      properties:
        pool: {type: string}
        seq: {type: integer, format: int64, description: 'The journal entry as of which they stand.'}
        dimension: {type: string, description: 'What the amounts outside dimensions are whole units of.'}
        groups: {type: array, items: {$ref: '#/components/schemas/Group'}}
        next: {type: [string, 'null'], description: 'Give it as after for the next page. Null on the last.'}
    Group:
      type: object
      required: [name, parent, key, quota, inUse, waiting, subtreeQuota, subtreeUse, borrowed, capped, autoregroup, users, dimensions]
      properties:
        name: {type: string, description: 'Its dotted path. The root is <none>.'}
        parent: {type: [string, 'null']}
        key: {type: number, description: 'The lowest is served first.'}
        quota: {type: number, description: 'Its own, which is what its children leave.'}
        inUse: {type: number, description: 'By its own workloads, as is waiting.'}
        waiting: {type: number}
        subtreeQuota: {type: number}
        subtreeUse: {type: number}
        borrowed: {type: number, description: 'How far subtreeUse is past subtreeQuota.'}
        capped: {type: boolean, description: 'Whether its subtree may not pass its quota.'}
        autoregroup: {type: boolean}
        users: {type: array, items: {$ref: '#/components/schemas/User'}}
        dimensions: {type: array, items: {$ref: '#/components/schemas/GroupDimension'}, description: 'Each that a quota or a limit counts. The figures above are those of the first.'}
    GroupDimension:
      type: object
      required: [dimension, promised, quota, inUse, waiting, subtreeQuota, subtreeUse, borrowed, limit]
      properties:
        dimension: {type: string}
        promised: {type: boolean, description: 'False if the quota leaves the dimension out. The quota here is then a part of what is left over, and no cap.'}
        quota: {type: number}
        inUse: {type: number}
        waiting: {type: number}
        subtreeQuota: {type: number}
        subtreeUse: {type: number}
        borrowed: {type: number}
        limit: {type: [number, 'null'], description: 'The most that subtreeUse may be.'}
    User:
      type: object
      required: [user, inUse, waiting, average, factor, standing, dominant, dominantUse]
      properties:
        user: {type: string}
        inUse: {type: number}
        waiting: {type: number}
        average: {type: number}
        factor: {type: number}
        standing: {type: number, description: 'dominantUse x average x factor. The lowest is served first.'}
        dominant: {type: string, description: 'The dimension of which the user has the largest share of the pool, or quotaDimension if that is set.'}
        dominantUse: {type: number, description: 'That share, in the unit of inUse.'}
    Decisions:
      type: object
      required: [pool, decisions]
      properties:
        pool: {type: string}
        decisions: {type: array, items: {$ref: '#/components/schemas/TimedDecision'}}
    Cause:
      type: object
      description: An input or, inside a chain, a step that followed from one.
      required: [seq, time, kind, summary]
      properties:
        seq: {type: integer}
        time: {type: string, format: date-time}
        kind: {type: string, description: 'request, timer, report, ack, liveness or decision.'}
        id: {type: [string, 'null']}
        by: {type: [string, 'null']}
        note: {type: [string, 'null']}
        summary: {type: string}
    Event:
      type: object
      description: A line of berth history --json.
      required: [seq, time, action, cause, summary]
      properties:
        seq: {type: integer}
        time: {type: string, format: date-time}
        action: {type: string, description: 'start, stop, move, restart, promote, demote, wait, end, assign, attribute, input, warning, refused or fault.'}
        workload: {type: string}
        instance: {type: integer}
        node: {type: string}
        reason: {type: string}
        from: {type: string, description: 'The node that a move left, or that of the primary before a promotion.'}
        to: {type: string}
        for: {type: string, description: 'The workload that gets the room.'}
        becauseOf: {type: string, description: 'The workload that it follows, needs or must be apart from, or the reservation that drained it.'}
        live: {type: boolean}
        stopped: {type: string, format: date-time, description: 'When the stop of a move or a restart was published.'}
        text: {type: string, description: 'Of a warning, a refusal or a fault.'}
        again: {type: string}
        earlierRun: {type: boolean}
        devices: {type: array, items: {type: string}, description: 'Those that it gets, or for a stop those that it had. Absent for none.'}
        fromDevices: {type: array, items: {type: string}, description: 'For a move or a restart, those that it had.'}
        diagnosis: {type: object, additionalProperties: true, description: 'The host''s cause and output.'}
        attribute: {type: object, additionalProperties: true, description: 'Its node or workload, name, value and forever. A null value deletes it.'}
        cause: {$ref: '#/components/schemas/Cause', description: 'The input at its root.'}
        summary: {type: string, description: 'What happened, in words.'}
    History:
      type: object
      required: [pool, events, next, notes]
      properties:
        pool: {type: string}
        events: {type: array, items: {$ref: '#/components/schemas/Event'}}
        next: {type: [string, 'null'], description: 'Give it as after for the next page. A search may end a page early, even empty.'}
        notes: {type: array, items: {type: string}}
    Explanation:
      type: object
      description: What berth why --json prints. docs/commands.md says more.
      required: [workload, pool, verdict, decision, cause, causes, whatIf, story, notes]
      properties:
        workload: {type: string}
        pool: {type: string}
        asOf: {type: [integer, 'null'], description: 'For a question about the past, the last entry that counts.'}
        verdict: {type: string}
        decision: {oneOf: [{$ref: '#/components/schemas/Decision'}, {type: 'null'}]}
        cause: {$ref: '#/components/schemas/Cause', description: 'The root of the causes.'}
        causes: {type: array, items: {$ref: '#/components/schemas/Cause'}, description: 'The nearest first.'}
        asked: {oneOf: [{$ref: '#/components/schemas/Cause'}, {type: 'null'}]}
        madeWayFor: {type: [object, 'null'], additionalProperties: true, description: 'The workload that got its room, and the input that asked for that.'}
        findings: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has a topic, a detail and figures.'}
        candidates: {type: array, items: {type: object, additionalProperties: true}, description: 'Each node''s scores, the chosen one first.'}
        lead: {type: [object, 'null'], additionalProperties: true}
        not: {type: [object, 'null'], additionalProperties: true}
        rejected: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has a node, a rule, a detail and figures.'}
        rejectedByRule: {type: array, items: {type: object, additionalProperties: true}}
        waiting: {type: [object, 'null'], additionalProperties: true}
        expectedStart: {type: [string, 'null'], format: date-time}
        forecast: {oneOf: [{$ref: '#/components/schemas/Forecast'}, {type: 'null'}], description: 'For a wait, how that was found, or why there is none.'}
        pending: {type: array, items: {type: object, additionalProperties: true}}
        now: {type: [object, 'null'], additionalProperties: true, description: 'Null once it has left the pool.'}
        whatIf: {type: array, items: {type: object, additionalProperties: true}, description: 'Single changes that give another outcome.'}
        story: {type: object, additionalProperties: true, description: 'Its chapters, each with an event, a text and the stretches of its waits.'}
        notes: {type: array, items: {type: string}}
    Timeline:
      type: object
      description: Moments are sequence numbers. A from of 0 is before it begins, and a to of 0 after it ends.
      required: [pool, fromMs, toMs, whole, passes, lanes, stays, holds, reservations, decisions, notes]
      properties:
        pool: {type: string}
        fromMs: {type: integer}
        toMs: {type: integer}
        whole: {type: boolean, description: 'False if it begins later than was asked.'}
        passes: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has a seq and its time in ms.'}
        lanes: {type: array, items: {type: object, additionalProperties: true}, description: 'Each node, with its phases.'}
        stays: {type: array, items: {type: object, additionalProperties: true}, description: 'An instance''s time on a node or, without a node, a wait. A primary''s has promoted.'}
        holds: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has a workload, nodes, and the startMs that the limits last gave it.'}
        reservations: {type: array, items: {type: object, additionalProperties: true}, description: 'Windows, each with a name, nodes, fromMs and untilMs. One that is coming has no from or to.'}
        decisions: {type: array, items: {$ref: '#/components/schemas/Decision'}}
        notes: {type: array, items: {type: string}}
    Comparison:
      type: object
      description: What berth what-if --json prints.
      required: [pool, after, firstDifference, recorded, whatIf, differences, notes]
      properties:
        pool: {type: string}
        workload: {type: [string, 'null']}
        after: {type: integer, description: 'The last entry that both histories have.'}
        span: {type: string}
        firstDifference: {type: [object, 'null'], additionalProperties: true}
        recorded: {type: object, additionalProperties: true, description: 'Totals, as is whatIf.'}
        whatIf: {type: object, additionalProperties: true}
        differences: {type: array, items: {type: object, additionalProperties: true}, description: 'The workloads that end up elsewhere, or with other primaries.'}
        running: {type: object, additionalProperties: true}
        acksDropped: {type: integer}
        acksSimulated: {type: integer}
        notes: {type: array, items: {type: string}}
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string, description: 'The cause, and the next step.'}
