# JobManifests puts each variable in as JSON, so that no value can add to the structure.
apiVersion: batch/v1
kind: Job
metadata: {name: ${name}, namespace: ${namespace}, labels: ${labels}}
spec:
  completionMode: Indexed
  completions: ${shards}
  parallelism: ${shards}
  # A shard cannot be started again, and its end must not end the others.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: ${longestSeconds}
  ttlSecondsAfterFinished: 300
  template:
    metadata: {labels: ${labels}}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Time for a shard that is told to stop to drain, and for shard 0 to remove the topics.
      terminationGracePeriodSeconds: 120
      # The user is the image's, or the one that OpenShift assigns.
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: ${labels}}
      containers:
        - name: mqlab
          image: ${image}
          command: [mqlab]
          args: ${arguments}
          workingDir: /work
          # No limit on CPU: being throttled would show as the broker's latency.
          resources: {requests: {cpu: "1", memory: 2Gi}, limits: {memory: 2Gi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          # A pod is ready when its results are.
          readinessProbe: {exec: {command: [test, -f, ${results}]}, periodSeconds: 5}
          volumeMounts:
            - {name: work, mountPath: /work}
            - {name: secret, mountPath: /work/secret, readOnly: true}
      volumes:
        - {name: work, emptyDir: {}}
        - {name: secret, secret: {secretName: ${name}}}
