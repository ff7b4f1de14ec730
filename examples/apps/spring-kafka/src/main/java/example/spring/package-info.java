/** An application on Spring Kafka with a usual bug, and its mended twin. */
@NullMarked
package example.spring;

import org.jspecify.annotations.NullMarked;
