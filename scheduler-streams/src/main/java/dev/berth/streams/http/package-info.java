/** The API, the live page and the metrics. */
package dev.berth.streams.http;
