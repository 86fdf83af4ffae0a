-- For DuckDB. It reads roc_auc.json, and lists the vectors that the query of `results` fails.
WITH vectors AS (
    SELECT unnest(vectors) AS v FROM read_json('roc_auc.json', columns = {vectors: 'JSON[]'})
),
-- This query takes no weights, options or 64-bit integers, and has conventions of its own.
tried AS (
    SELECT v->>'id' AS id, v FROM vectors
    WHERE len(json_keys(v->'inputs')) = 2 AND len(json_keys(v->'options')) = 0
        AND (v->'types'->>'y_score') != 'bigint'
        AND NOT (v->'convention')::BOOLEAN AND NOT (v->'refused')::BOOLEAN
),
predictions AS (
    SELECT id,
        unnest((v->'inputs'->'y_true')::BIGINT[]) AS label,
        unnest((v->'inputs'->'y_score')::DOUBLE[]) AS score
    FROM tried, range((v->'repeats')::BIGINT)
),
-- The metric under test: the rank sum of the positives, where a tie has its mean rank.
ranked AS (
    SELECT id, label,
        rank() OVER (PARTITION BY id ORDER BY score)
            + (count(*) OVER (PARTITION BY id, score) - 1) / 2 AS place
    FROM predictions
),
results AS (
    SELECT id,
        (sum(place * label) - sum(label) * (sum(label) + 1) / 2) / sum(label) / sum(1 - label) AS got
    FROM ranked GROUP BY id
)
SELECT id, got, v->>'value' AS value, v->>'exposes' AS exposes
FROM tried LEFT JOIN results USING (id)
WHERE NOT coalesce(abs(got - (v->'value')::DOUBLE) <= (v->'tolerance')::DOUBLE, false)
ORDER BY id;
