/** One scheduler process: it puts the packages below together into a Kafka Streams application and an HTTP port. */
package dev.berth.streams;
