"""Tool-calling loops as users write them. The SDKs check each response against their own types."""

import json

import anthropic
import openai

STRICT = {"_strict_response_validation": True}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}


class Chat:
    def __init__(self, *, is_async=False, stream=False, model="any", tools=("weather",), **options):
        self.client = (self.async_client if is_async else self.sync_client)(**STRICT, **options)
        self.stream = stream
        self.model = model
        self.tools = tools
        self.messages = []

    def say(self, text):
        self.messages.append({"role": "user", "content": text})
        return self


class OpenAI(Chat):
    sdk, name, root = openai, "openai-chat", "/v1"
    sync_client, async_client = openai.OpenAI, openai.AsyncOpenAI
    reasons = ("tool_calls", "stop", "length", "content_filter")

    @property
    def request(self):
        functions = [{"name": name, "parameters": SCHEMA, "strict": True} for name in self.tools]
        usage = {"stream_options": {"include_usage": True}} if self.stream else {}
        tools = [{"type": "function", "function": function} for function in functions]
        return {"model": self.model, "messages": self.messages, "tools": tools, **usage}

    def ask(self):
        if not self.stream:
            return self.take(self.client.chat.completions.create(**self.request))
        with self.client.chat.completions.stream(**self.request) as stream:
            return self.take(stream.get_final_completion())

    async def ask_async(self):
        if not self.stream:
            return self.take(await self.client.chat.completions.create(**self.request))
        async with self.client.chat.completions.stream(**self.request) as stream:
            return self.take(await stream.get_final_completion())

    def take(self, completion):
        message, self.reason = completion.choices[0].message, completion.choices[0].finish_reason
        self.tokens = (completion.usage.prompt_tokens, completion.usage.completion_tokens)
        self.messages.append(message.model_dump(exclude_none=True))
        calls = ((call.id, call.function) for call in message.tool_calls or ())
        return message.content or "", [(id, f.name, json.loads(f.arguments)) for id, f in calls]

    def answer(self, results):
        for id, text, _ in results:
            self.messages.append({"role": "tool", "tool_call_id": id, "content": text})


class Responses(OpenAI):
    name = "openai"
    reasons = ("completed", "completed", "max_output_tokens", "content_filter")

    @property
    def request(self):
        shared = {"type": "function", "parameters": SCHEMA, "strict": False}
        tools = [{"name": name, **shared} for name in self.tools]
        return {"model": self.model, "input": self.messages, "tools": tools}

    def ask(self):
        if not self.stream:
            return self.take(self.client.responses.create(**self.request))
        with self.client.responses.stream(**self.request) as stream:
            return self.take_events(list(stream))

    async def ask_async(self):
        if not self.stream:
            return self.take(await self.client.responses.create(**self.request))
        async with self.client.responses.stream(**self.request) as stream:
            return self.take_events([event async for event in stream])

    def take_events(self, events):
        text, calls = self.take(events[-1].response)
        deltas = [event.delta for event in events if event.type == "response.output_text.delta"]
        assert "".join(deltas) == text
        return text, calls

    def take(self, response):
        details = response.incomplete_details
        self.reason = details.reason if details else response.status
        self.tokens = (response.usage.input_tokens, response.usage.output_tokens)
        self.messages += [item.model_dump(exclude_none=True) for item in response.output]
        calls = [item for item in response.output if item.type == "function_call"]
        return response.output_text, [(c.call_id, c.name, json.loads(c.arguments)) for c in calls]

    def answer(self, results):
        for id, text, _ in results:
            self.messages.append({"type": "function_call_output", "call_id": id, "output": text})


class Anthropic(Chat):
    sdk, name, root = anthropic, "anthropic", ""
    sync_client, async_client = anthropic.Anthropic, anthropic.AsyncAnthropic
    reasons = ("tool_use", "end_turn", "max_tokens", "refusal")

    @property
    def request(self):
        tools = [{"name": name, "input_schema": SCHEMA} for name in self.tools]
        return {"model": self.model, "max_tokens": 99, "messages": self.messages, "tools": tools}

    def ask(self):
        if not self.stream:
            return self.take(self.client.messages.create(**self.request))
        with self.client.messages.stream(**self.request) as stream:
            return self.take(stream.get_final_message())

    async def ask_async(self):
        if not self.stream:
            return self.take(await self.client.messages.create(**self.request))
        async with self.client.messages.stream(**self.request) as stream:
            return self.take(await stream.get_final_message())

    def take(self, message):
        self.reason = message.stop_reason
        self.tokens = (message.usage.input_tokens, message.usage.output_tokens)
        self.messages.append({"role": "assistant", "content": message.content})
        text = "".join(block.text for block in message.content if block.type == "text")
        return text, [(b.id, b.name, b.input) for b in message.content if b.type == "tool_use"]

    def answer(self, results):
        blocks = [
            {"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error}
            for id, text, is_error in results
        ]
        self.messages.append({"role": "user", "content": blocks})
