apiVersion: v1
kind: Secret
metadata:
  name: ${name}
  namespace: ${namespace}
  labels: ${labels}
  # The Job owns it, so that it goes with the Job however that goes.
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: ${name}, uid: ${jobUid}}]
immutable: true
data: {parcel.json: ${parcel}}
