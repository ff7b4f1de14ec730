/** An example plug-in for a message broker: NATS JetStream. */
@NullMarked
package example.nats;

import org.jspecify.annotations.NullMarked;
