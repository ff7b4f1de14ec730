// Remedy: await the send. The offset is then committed after the acknowledgement, and a send that
// fails makes eachMessage throw, so that the order comes again.
const { Kafka, Partitioners } = require('kafkajs')

const kafka = new Kafka({ brokers: process.env.KAFKA_BOOTSTRAP_SERVERS.split(',') })
const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner })
const consumer = kafka.consumer({
  groupId: 'billing',
  sessionTimeout: 6000,
  // Heartbeats go out only between fetches, so both must be well within the session.
  heartbeatInterval: 1000,
  maxWaitTimeInMs: 1000,
})
// After some errors kafkajs stops consuming for good, while the process lives on.
consumer.on(consumer.events.CRASH, () => process.exit(1))

async function main() {
  await producer.connect()
  await consumer.connect()
  await consumer.subscribe({ topic: 'orders', fromBeginning: true })
  await consumer.run({
    eachMessage: async ({ message }) => {
      const value = JSON.stringify({ invoice: JSON.parse(message.value).order })
      await producer.send({ topic: 'invoices', messages: [{ value }] })
    },
  })
}

main()
