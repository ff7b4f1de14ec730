// Bug: the send is not awaited. kafkajs commits an order's offset once eachMessage has returned,
// while the invoice may be unsent, or about to fail.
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
      producer.send({ topic: 'invoices', messages: [{ value }] }).catch(console.error)
    },
  })
}

main()
