//! The protocol's methods, each handed to the module that answers it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CustomRequest, CustomResult, DiscoverResult,
    ErrorCode, ErrorData, GetPromptRequestParams, GetPromptResponse, GetSkillRequestParams,
    GetSkillResult, Implementation, InitializeRequestParams, InitializeResult, ListPromptsResult,
    ListResourcesResult, ListSkillsResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities,
    ServerConfig, SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{RoleServer, ServerHandler};

use crate::client::Client;
use crate::rescanner::Rescanner;
use crate::snapshot::echo;
use crate::{advice, extension, prompts, tools};

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Answer<T> = Result<T, ErrorData>;

/// The methods that `rmcp` takes for unknown ones when their parameters are wrong.
const METHODS: [&str; 8] = [
    "initialize",
    "prompts/get",
    "prompts/list",
    "resources/list",
    "resources/read",
    "skills/get",
    "skills/list",
    "tools/list",
];

pub(crate) struct Handler {
    rescanner: Arc<Rescanner>,
    /// Whether changes are being sent to a client of the `initialize` era.
    is_announcing: AtomicBool,
}

impl Handler {
    pub(crate) fn new(rescanner: Arc<Rescanner>) -> Handler {
        Handler { rescanner, is_announcing: AtomicBool::new(false) }
    }
}

fn client(context: &Context) -> Client {
    Client::of(context.client_info().as_ref())
}

impl ServerHandler for Handler {
    /// This lacks the instructions, because `rmcp` asks for it on many a request.
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_tool_list_changed()
            .enable_prompts()
            .enable_prompts_list_changed()
            .enable_resources()
            .enable_resources_list_changed()
            .enable_skills();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("chimera-interop", env!("CARGO_PKG_VERSION")))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Answer<InitializeResult> {
        // Later requests of this era do not say who the client is.
        context.peer.set_peer_info(request.clone());
        let shown = Client::of(Some(&request.client_info)).instructions;
        let instructions = advice::instructions(&self.rescanner.recent(), shown);
        Ok(self.negotiate_initialize(&request)?.with_instructions(instructions))
    }

    async fn discover(&self, context: Context) -> Answer<DiscoverResult> {
        let shown = client(&context).instructions;
        let instructions = advice::instructions(&self.rescanner.recent(), shown);
        let info = self.get_info().with_instructions(instructions);
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info))
    }

    async fn list_tools(&self, _: Page, _: Context) -> Answer<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(tools::list(&self.rescanner.recent())))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        tools::call(&self.rescanner.snapshot(), client(&context), call).map(Into::into)
    }

    async fn list_prompts(&self, _: Page, context: Context) -> Answer<ListPromptsResult> {
        let prompts = prompts::list(&self.rescanner.snapshot(), client(&context).typed_words);
        Ok(ListPromptsResult::with_all_items(prompts))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Answer<GetPromptResponse> {
        let typed_words = client(&context).typed_words;
        let prompt = prompts::get(&self.rescanner.snapshot(), typed_words, &request);
        prompt.map(Into::into).map_err(|why| ErrorData::invalid_params(why, None))
    }

    async fn list_resources(&self, page: Page, _: Context) -> Answer<ListResourcesResult> {
        let (resources, next_cursor) =
            extension::page(&self.rescanner.snapshot(), page, |skill| Some(skill.resource()))?;
        Ok(ListResourcesResult { resources, next_cursor, ..Default::default() })
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Answer<ReadResourceResponse> {
        let contents = extension::file(&self.rescanner.snapshot(), &request.uri)?;
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    async fn list_skills(&self, page: Page, _: Context) -> Answer<ListSkillsResult> {
        let (skills, next_cursor) =
            extension::page(&self.rescanner.snapshot(), page, |skill| skill.listed_entry())?;
        Ok(ListSkillsResult { skills, next_cursor, ..Default::default() })
    }

    async fn get_skill(&self, skill: GetSkillRequestParams, _: Context) -> Answer<GetSkillResult> {
        extension::entry(&self.rescanner.snapshot(), &skill.uri).map(GetSkillResult::new)
    }

    async fn on_custom_request(&self, request: CustomRequest, _: Context) -> Answer<CustomResult> {
        let method = echo(&request.method);
        let (code, problem) = if METHODS.contains(&&*method) {
            (ErrorCode::INVALID_PARAMS, "has parameters that are missing or wrong")
        } else {
            (ErrorCode::METHOD_NOT_FOUND, "is no method of this server")
        };
        Err(ErrorData::new(code, format!("`{method}` {problem}"), None))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if self.is_announcing.swap(true, Ordering::Relaxed) {
            return;
        }
        let mut changes = self.rescanner.changes();
        while changes.changed().await.is_ok() {
            context.peer.notify_tool_list_changed().await.ok();
            context.peer.notify_prompt_list_changed().await.ok();
            context.peer.notify_resource_list_changed().await.ok();
        }
    }

    fn accepted_subscription_filter(&self, all: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(all.supported_by(&self.get_info().capabilities))
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Answer<()> {
        let mut changes = self.rescanner.changes();
        loop {
            tokio::select! {
                () = subscription.cancelled() => return Ok(()),
                Ok(()) = changes.changed() => {}
            }
            // The sink refuses what the client did not ask for.
            subscription.sink().notify_tool_list_changed().await.ok();
            subscription.sink().notify_prompt_list_changed().await.ok();
            subscription.sink().notify_resource_list_changed().await.ok();
        }
    }
}
